"""Running each program once, and reading what it prints."""

import contextlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .samples import BadInput, describe

# Many times the longest scene's run.
TIMEOUT_S = 3600

Row = dict[str, Any]


def find(path: Path, remedy: str) -> Path:
    if not path.is_file() or not os.access(path, os.X_OK):
        raise BadInput(f"there is no program at {path}: {remedy}")
    return path.resolve()


@contextlib.contextmanager
def output_of(
    program: Path, *arguments: str, statuses: tuple[int, ...] = (0,)
) -> Iterator[subprocess.CompletedProcess[str]]:
    """Runs a program. A failure to make sense of its output, within the block, is blamed on it."""
    command = [str(program), *arguments]
    name = f"`{shlex.join(command)}`"
    # Box3D writes CSV files to the current folder.
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                check=False,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_S,
            )
        except subprocess.TimeoutExpired as error:
            raise BadInput(f"{name} took more than {TIMEOUT_S} s") from error
    said = (done.stderr.strip() or done.stdout.strip())[:500]
    if done.returncode not in statuses:
        raise BadInput(f"{name} ended with status {done.returncode}: {said}")
    try:
        yield done
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"cannot read the output of {name}: {describe(error)}\n{said}") from error


def box3d_ms(program: Path, scene: str, workers: int) -> float:
    with output_of(program, f"-b={scene}", f"-w={workers}", "-r=1") as done:
        time = re.search(r"^run 0 : (\S+) \(ms\)", done.stdout, re.MULTILINE)
        threads = re.search(r"^thread count: (\d+)", done.stdout, re.MULTILINE)
        if not time or not threads:
            raise ValueError("it has no time or no thread count")
        # It takes no more workers than there are cores, and does not fail if asked to.
        if int(threads[1]) != workers:
            raise BadInput(f"Box3D ran {threads[1]} workers when asked for {workers}")
        return float(time[1])


def isostep_bench(program: Path, scene: str, workers: int) -> Row:
    # Status 3 comes with a report, if the failure is of quality.
    with output_of(
        program, "bench", scene, "--workers", str(workers), "--json", statuses=(0, 3)
    ) as done:
        [result] = json.loads(done.stdout)
        reason = "; ".join(done.stderr.splitlines()) or "is outside its quality limits"
        return {
            "isostep_ms": result["total_ms"],
            "hash_ms": result["hash_ms"],
            "hash": result["hash"],
            "fault": "" if result["within_limits"] else reason,
        }


def measure(program: Path, *arguments: str) -> Row:
    """The one row that isostep_measure or jolt_measure prints for these arguments."""
    with output_of(program, *arguments) as done:
        [row] = json.loads(done.stdout)
        return dict(row)


def google_tests(program: Path) -> Row:
    with output_of(program, "--gtest_brief=1", "--gtest_color=no", statuses=(0, 1)) as done:
        ran = re.search(r"^\[=+\] (\d+) tests? from .* ran\.", done.stdout, re.MULTILINE)
        passed = re.search(r"^\[  PASSED  \] (\d+) test", done.stdout, re.MULTILINE)
        if not ran or not passed:
            raise ValueError("it has no count of tests")
        return {"tests": int(ran[1]), "failures": int(ran[1]) - int(passed[1])}
