"""bench/compare, run as a user runs it, on shell scripts that print set figures."""

import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

COMPARE = Path(__file__).resolve().parents[2] / "bench" / "compare"
# Each is within its target.
MEASURED: dict[str, dict[str, float]] = {
    "saves": {"save_ms": 0.1, "restore_ms": 0.1, "save_bytes": 1000},
    "rollback": {"plain_ms": 10, "rollback_ms": 11, "ratio": 1.1},
    "serial_share": {"tick_ms": 10, "serial_ms": 0.4, "forks_per_tick": 9, "share": 0.04},
    "small_world": {"one_worker_ms": 1, "two_workers_ms": 1, "ratio": 1},
    "batch": {"one_worker_ms": 19, "two_workers_ms": 10, "speedup": 1.9},
    "scaling": {
        "tick_ms": 1,
        "tenfold_tick_ms": 11,
        "time_ratio": 11,
        "heap_bytes": 100,
        "tenfold_heap_bytes": 1000,
        "memory_ratio": 10,
    },
}
JOLT = {
    "stream_save_ms": 2,
    "stream_restore_ms": 2,
    "buffer_save_ms": 0.8,
    "buffer_restore_ms": 0.4,
    "save_bytes": 2000,
}
ONE_PAIR = "--workers 1 --pairs 1 --min-seconds 0"
RAIN = "box3d --measures scenes --scenes rain"


class Compare(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.fake_box3d(300)
        self.fake_isostep()
        self.fake_measures("isostep_measure", MEASURED)
        self.fake_measures("jolt_measure", {"saves": JOLT})
        self.fake_allocations(passed=9)

    def fake(self, name: str, script: str) -> None:
        """The program logs its name, and has the number of its run from 0 in $run."""
        calls = shlex.quote(str(self.folder / "calls"))
        (self.folder / name).write_text(
            f"#!/bin/sh\ntouch {calls}\nrun=$(grep -cx {name} {calls})\n"
            f"echo {name} >>{calls}\n{script}\n"
        )
        (self.folder / name).chmod(0o755)

    def fake_box3d(self, *times_ms: float) -> None:
        """Its runs take these times in turn."""
        self.fake(
            "box3d",
            f"""
            echo "thread count: ${{2#-w=}}"
            echo threads,ms >scene.csv
            set -- {" ".join(map(str, times_ms))}
            shift $((run % $#))
            echo "run 0 : $1 (ms)" """,
        )

    def fake_isostep(self, end_hash: str = "ab", complaint: str = "") -> None:
        result = {"total_ms": 100, "hash_ms": 5, "hash": end_hash, "within_limits": not complaint}
        failure = f"echo '{complaint}' >&2; exit 3" if complaint else ""
        self.fake("isostep", f"echo '{json.dumps([result])}'\n{failure}")

    def fake_measures(self, name: str, measured: dict[str, dict[str, float]]) -> None:
        cases = "\n".join(
            f"{measure}) values='{json.dumps(values)[1:-1]}';;"
            for measure, values in measured.items()
        )
        self.fake(
            name,
            f"""
            case $1 in {cases} esac
            scene=own workers=1
            while [ $# -gt 1 ]; do
                case $1 in --scene) scene=$2;; --workers) workers=$2;; esac
                shift
            done
            printf '[{{"scene": "%s", "workers": %s, %s}}]' $scene $workers "$values" """,
        )

    def fake_allocations(self, passed: int) -> None:
        self.fake(
            "allocations_test",
            f"""
            echo '[==========] 9 tests from 2 test suites ran. (5 ms total)'
            echo '[  PASSED  ] {passed} tests.'
            exit {int(passed < 9)}""",
        )

    def compare(self, arguments: str, status: int = 0) -> str:
        """Its standard output, or its standard error if the status is 2."""
        where = [] if "--from" in arguments else ["--bin", "."]
        done = subprocess.run(
            [sys.executable, "-B", str(COMPARE), *arguments.split(), *where],
            cwd=self.folder,
            text=True,
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stderr if status == 2 else done.stdout

    def calls(self) -> list[str]:
        calls = self.folder / "calls"
        return calls.read_text().split() if calls.exists() else []

    def test_a_full_run_meets_every_target_at_both_worker_counts(self) -> None:
        report = self.compare("box3d --pairs 1 --min-seconds 0")
        self.assertNotRegex(report, r"missed|not measured|not judged|were run")
        for workers in (1, 2):
            self.assertIn(f"geometric mean | {workers} | 3.00 | 2.00 or more | met |", report)
        self.assertRegex(report, r"^Measured on: .+, \d+ logical cores")
        self.assertEqual(list(self.folder.glob("*.csv")), [])

    def test_the_engines_take_turns_and_the_median_pair_counts(self) -> None:
        self.fake_box3d(900, 200, 250)
        report = self.compare(f"{RAIN} --workers 2 --pairs 3 --min-seconds 0")
        self.assertIn(
            "| `rain` | 2 | 3 | 100 (100 to 100) | 250 (200 to 900) | 2.50 (2.00 to 9.00) | 5.0% |",
            report,
        )
        self.assertEqual(self.calls(), "box3d isostep isostep box3d box3d isostep".split())

    def test_the_mean_is_geometric_and_a_slow_scene_misses_alone(self) -> None:
        self.fake_box3d(900, 100)
        report = self.compare(f"{RAIN} washer {ONE_PAIR}", status=1)
        self.assertIn("| 3.00 | 2.00 or more | not judged (2 of 11 scenes were run) |", report)
        self.assertIn("| 1.00 (`washer`) | 1.20 or more | **missed** (2 of 10 scenes", report)

    def test_large_world_need_only_draw_level(self) -> None:
        self.fake_box3d(900, 100)
        report = self.compare(f"{RAIN} large_world {ONE_PAIR}")
        self.assertIn("`large_world` | 1 | 1.00 | 1.00 or more | met |", report)

    def test_a_short_scene_takes_more_pairs_up_to_a_limit(self) -> None:
        # A pair's times add up to 0.4 s.
        self.assertIn("| `rain` | 1 | 3 |", self.compare(f"{RAIN} {ONE_PAIR} --min-seconds 1"))
        self.assertIn("| `rain` | 1 | 21 |", self.compare(f"{RAIN} {ONE_PAIR} --min-seconds 99"))

    def test_jolt_is_judged_by_its_faster_recorder(self) -> None:
        self.assertIn("| 20.00 | 6.00 |", self.compare(f"--measures saves {ONE_PAIR}"))
        self.fake_measures("jolt_measure", {"saves": JOLT | {"buffer_save_ms": 0.4}})
        report = self.compare(f"--measures saves {ONE_PAIR}", status=1)
        self.assertRegex(report, r"\| 4.00 \S+ \| 5.00 or more \| \*\*missed")

    def test_each_figure_just_beyond_its_target_is_a_miss(self) -> None:
        for measure, name, value in (
            ("rollback", "ratio", 1.16),
            ("serial_share", "share", 0.051),
            ("small_world", "ratio", 1.03),
            ("batch", "speedup", 1.79),
            ("scaling", "time_ratio", 12.1),
            ("scaling", "memory_ratio", 11.1),
        ):
            with self.subTest(measure=measure, name=name):
                self.fake_measures("isostep_measure", {measure: MEASURED[measure] | {name: value}})
                report = self.compare(f"--measures {measure} {ONE_PAIR}", status=1)
                self.assertEqual(report.count("missed"), 1)
        self.fake_allocations(passed=7)
        self.assertIn("| 2 | 0 | **missed** |", self.compare("--measures allocations", status=1))

    def test_a_scene_outside_its_quality_limits_fails_however_fast(self) -> None:
        self.fake_isostep(complaint="rain.depth_mm: is 9")
        report = self.compare(f"{RAIN} {ONE_PAIR} --chart a.svg", status=1)
        self.assertIn("- `rain`: rain.depth_mm: is 9", report)
        self.assertNotIn("| met", report)
        self.assertFalse((self.folder / "a.svg").exists())

    def test_a_race_in_parts_gives_the_report_and_chart_of_the_whole(self) -> None:
        self.fake_box3d(200, 800)
        whole = self.compare(f"{RAIN} washer {ONE_PAIR} --chart whole.svg")
        self.compare(f"{RAIN} {ONE_PAIR} --samples a.json")
        self.compare(f"box3d --measures scenes --scenes washer {ONE_PAIR} --samples b.json")
        self.assertEqual(self.compare("--from b.json a.json --chart parts.svg"), whole)
        chart = (self.folder / "parts.svg").read_text()
        self.assertEqual(chart, (self.folder / "whole.svg").read_text())

        _, washer, rain, mean = (
            float(each.attrib["width"]) for each in ElementTree.fromstring(chart).findall("{*}rect")
        )
        self.assertAlmostEqual(washer / rain, 4, places=2)
        self.assertAlmostEqual(mean / rain, 2, places=2)

    def test_samples_outlast_a_program_that_fails(self) -> None:
        self.fake("isostep_measure", "echo out of memory >&2; exit 3")
        error = self.compare(
            f"box3d --measures scenes batch --scenes rain {ONE_PAIR} --samples a.json", status=2
        )
        self.assertIn("ended with status 3: out of memory", error)
        (self.folder / "copy.json").write_text((self.folder / "a.json").read_text())
        self.assertIn("| `rain` | 1 | 1 |", self.compare("--from a.json copy.json"))

    def test_parts_of_different_builds_or_machines_do_not_mix(self) -> None:
        self.compare(f"{RAIN} {ONE_PAIR} --samples a.json")
        self.fake_isostep(end_hash="cd")
        self.compare(f"{RAIN} {ONE_PAIR} --samples b.json")
        self.assertIn("2 different hashes", self.compare("--from a.json b.json", status=1))
        (self.folder / "c.json").write_text('{"machine": "another", "samples": []}')
        self.assertIn("different machines", self.compare("--from a.json c.json", status=2))

    def test_bad_input_is_refused_before_anything_runs(self) -> None:
        (self.folder / "jolt_measure").unlink()
        (self.folder / "old.json").write_text("[1]")
        for arguments, reason in (
            ("", "needs the path of Box3D"),
            ("absent", "no program at absent"),
            ("box3d", "no program at jolt_measure"),
            ("box3d --scenes hail", "'hail'"),
            ("--measures speed", "'speed'"),
            (f"{RAIN} --pairs 0", "--pairs"),
            (f"{RAIN} --min-seconds nan", "--min-seconds"),
            (f"{RAIN} --samples old.json", "exists already"),
            (f"{RAIN} --samples absent/a.json", "cannot write"),
            (f"{RAIN} --chart absent/a.svg", "cannot write"),
            (f"{RAIN} --samples a.json --chart ./a.json", "is a file of samples"),
            ("--from old.json --chart old.json", "is a file of samples"),
            ("--measures batch --chart a.svg", "needs the measure 'scenes'"),
            ("--measures serial_share --scenes rain", "no samples"),
            ("--from absent.json", "absent.json"),
            ("--from old.json", "not a file of samples"),
            ("--from old.json --workers 1", "runs nothing"),
        ):
            with self.subTest(arguments=arguments):
                self.assertIn(reason, self.compare(arguments, status=2))
        self.assertEqual(self.calls(), [])

    def test_output_that_cannot_be_used_is_an_error(self) -> None:
        for name, script, reason in (
            ("box3d", "echo hello", "has no time"),
            ("box3d", "echo 'thread count: 2'; echo 'run 0 : 5 (ms)'", "ran 2 workers"),
            ("box3d", "echo 'thread count: 1'; echo 'run 0 : 0 (ms)'", "box3d_ms is 0"),
            ("isostep", "echo hello", "cannot read the output"),
            ("isostep", "echo '[{\"total_ms\": 1}]'", "'hash_ms' is missing"),
        ):
            with self.subTest(script=script):
                self.fake_box3d(300)
                self.fake(name, script)
                self.assertIn(reason, self.compare(f"{RAIN} {ONE_PAIR}", status=2))


if __name__ == "__main__":
    unittest.main()
