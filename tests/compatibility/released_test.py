"""What each release promised still holds. docs/compatibility.md says how to add a release."""

import json
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "bindings"))

from isostep import World  # noqa: E402
from programs import BUILD, ROOT, ProgramTest  # noqa: E402

RELEASES = sorted(HERE.glob("*.*.*/"))


def isostep(*words, status=0):
    done = subprocess.run([BUILD / "bin/isostep", *words], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout


def exported_symbols(library):
    listed = subprocess.check_output(
        ["nm", "-D", "--defined-only", BUILD / "lib" / library], text=True
    )
    return {line.split()[-1] for line in listed.splitlines()}


def declarations(header):
    """Its prototypes, constants and fixed structs, and each other struct up to each member."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    text = re.sub(r"\( ", "(", " ".join(text.split()))
    found = re.findall(r"ISOSTEP_API [^;#]*isostep_\w+\(.*?\);|ISOSTEP_\w+ =? ?\d+", text)
    for struct in re.findall(r"struct \w+ \{.*?\}", text):
        ends = ";" if "struct_size" in struct else "}"
        found += [struct[: at + 1] for at, letter in enumerate(struct) if letter == ends]
    return set(found)


def flags():
    arms = re.findall(r"'(.*)'\) subcommands='.*' flags='(.*)'", isostep("completion"))
    return {f"isostep{path} {flag}" for path, listed in arms for flag in listed.split()}


def simulation_version():
    return int(re.search(r"simulation version (\d+)", isostep("--version"))[1])


class Released(ProgramTest):
    def each_release(self):
        """A copy of each one's folder, and what it printed of its files."""
        self.assertTrue(RELEASES)
        for release in RELEASES:
            folder = shutil.copytree(release, self.folder / release.name)
            yield folder, json.loads((folder / "expected.json").read_text())

    def assert_has_bodies(self, world, expected):
        bodies = world.bodies()
        self.assertEqual(bodies["id"].tolist(), [body["id"] for body in expected["bodies"]])
        places = [[body["position"][axis] for axis in "xyz"] for body in expected["bodies"]]
        self.assertEqual((world.tick, bodies["position"].tolist()), (expected["tick"], places))

    def test_the_c_libraries_export_the_headers_functions_alone_and_lose_none(self):
        header = (ROOT / "client/c/include/isostep.h").read_text()
        declared = set(re.findall(r"^ISOSTEP_API [^(]*\b(isostep_\w+)\(", header, re.MULTILINE))
        for library in "libisostep.so", "libisostep_slim.so", "libfootball.so":
            self.assertEqual(exported_symbols(library), declared)
        for folder, _ in self.each_release():
            self.assertEqual(set((folder / "c_symbols.txt").read_text().split()) - declared, set())

    def test_no_c_declaration_has_changed(self):
        now = declarations(ROOT / "client/c/include/isostep.h")
        for folder, _ in self.each_release():
            released = declarations(folder / "isostep.h.txt")
            self.assertIn("ISOSTEP_NOT_FOUND = 5", released)
            self.assertEqual(released - now, set())

    def test_the_slim_one_needs_no_grpc_or_protobuf(self):
        needed = subprocess.check_output(["ldd", BUILD / "lib/libisostep_slim.so"], text=True)
        self.assertNotRegex(needed, "grpc|protobuf|absl")

    def test_no_flag_is_lost(self):
        for folder, _ in self.each_release():
            self.assertEqual(set((folder / "flags.txt").read_text().splitlines()) - flags(), set())

    def test_a_scene_and_a_snapshot_open_with_every_body(self):
        for folder, expected in self.each_release():
            self.assert_has_bodies(World(folder / "scene/scene.json"), expected["first"])
            self.assert_has_bodies(World((folder / "last.snapshot").read_bytes()), expected["last"])

    def test_a_recording_has_the_snapshots_state_and_replays(self):
        for folder, expected in self.each_release():
            isostep("replay", folder / "recording.db", "--info")
            isostep("diff", folder / "recording.db", folder / "last.snapshot")
            if expected["simulation_version"] == simulation_version():
                replayed = json.loads(isostep("replay", folder / "recording.db", "--json"))
                self.assertEqual(replayed["hash"], expected["last"]["hash"])

    def test_a_data_folder_and_an_archive_keep_their_worlds_and_reports(self):
        for folder, expected in self.each_release():
            archived = isostep("audit", "--archive", folder / "archive", "--json", status=1)
            self.assertEqual(len(json.loads(archived)["desyncs"]), 1)
            self.serve("--data", folder / "data")
            self.assert_has_bodies(World(self.backend.snapshot("stored")), expected["last"])
            self.assertEqual(self.backend.step_world("stored").tick, expected["last"]["tick"] + 1)
            [desync] = self.backend.desyncs()
            (folder / "evidence.db").write_bytes(self.backend.evidence(desync.number))
            isostep("replay", folder / "evidence.db", "--info")


if __name__ == "__main__":
    unittest.main()
