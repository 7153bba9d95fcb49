"""Raw samples, their medians, and the JSON file that keeps them."""

import json
import math
import os
import platform
import re
import statistics
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

SCENES = (
    "large_pyramid",
    "many_pyramids",
    "joint_grid",
    "junkyard",
    "convex_pile",
    "washer",
    "rain",
    "trees100",
    "trees50",
    "trees25",
    "large_world",
)

# The values that a sample of each measure holds.
VALUES = {
    "scenes": ("isostep_ms", "hash_ms", "box3d_ms"),
    "saves": (
        "save_ms",
        "restore_ms",
        "save_bytes",
        "jolt_stream_save_ms",
        "jolt_stream_restore_ms",
        "jolt_buffer_save_ms",
        "jolt_buffer_restore_ms",
        "jolt_save_bytes",
    ),
    "rollback": ("plain_ms", "rollback_ms", "ratio"),
    "serial_share": ("tick_ms", "serial_ms", "forks_per_tick", "share"),
    "small_world": ("one_worker_ms", "two_workers_ms", "ratio"),
    "batch": ("one_worker_ms", "two_workers_ms", "speedup"),
    "scaling": (
        "tick_ms",
        "tenfold_tick_ms",
        "time_ratio",
        "heap_bytes",
        "tenfold_heap_bytes",
        "memory_ratio",
    ),
    "allocations": ("tests", "failures"),
}
# The rest are times, sizes and ratios, which something is divided by.
MAY_BE_ZERO = ("hash_ms", "serial_ms", "forks_per_tick", "share", "failures")


class BadInput(Exception):
    """An argument, a file or a program's output that cannot be used."""


@dataclass(frozen=True)
class Sample:
    """One run of a measure. Where a peer is raced, it holds one run of each engine."""

    measure: str
    scene: str
    workers: int
    values: dict[str, float]
    # The state hash that the scene ended on.
    hash: str = ""
    # Why the time does not count, if the scene ended outside its quality limits.
    fault: str = ""

    def __str__(self) -> str:
        values = "  ".join(f"{name} {value:.6g}" for name, value in self.values.items())
        return f"{self.measure} {self.scene}  workers {self.workers}  {values}"


def make_sample(measure: str, row: Mapping[str, Any], values: Mapping[str, Any]) -> Sample:
    """Raises KeyError, TypeError or ValueError unless all that the measure needs is there."""
    checked = {name: float(values[name]) for name in VALUES[measure]}
    for name, value in checked.items():
        if not 0 <= value < math.inf or (value == 0 and name not in MAY_BE_ZERO):
            raise ValueError(f"{name} is {value}")
    if not isinstance(row["workers"], int) or row["workers"] < 1:
        raise ValueError(f"workers is {row['workers']}")
    if measure == "scenes" and row["scene"] not in SCENES:
        raise ValueError(f"there is no scene {row['scene']}")
    return Sample(
        measure,
        str(row["scene"]),
        row["workers"],
        checked,
        str(row.get("hash", "")),
        str(row.get("fault", "")),
    )


def describe(error: Exception) -> str:
    return f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)


@dataclass(frozen=True)
class Spread:
    median: float
    low: float
    high: float


Formula = Callable[[Mapping[str, float]], float]


@dataclass(frozen=True)
class Series:
    """Every sample of one measure, on one scene, at one worker count."""

    scene: str
    workers: int
    samples: list[Sample]

    def spread(self, figure: str | Formula) -> Spread:
        """Of a value, or of a formula that is worked out within each sample."""
        numbers = [
            sample.values[figure] if isinstance(figure, str) else figure(sample.values)
            for sample in self.samples
        ]
        return Spread(statistics.median(numbers), min(numbers), max(numbers))


@dataclass
class Log:
    machine: str
    samples: list[Sample] = field(default_factory=list)

    def series(self, measure: str) -> list[Series]:
        """In the order of SCENES, after any other scene, and then of workers."""
        groups: dict[tuple[int, str, int], list[Sample]] = {}
        for sample in self.samples:
            if sample.measure == measure:
                rank = SCENES.index(sample.scene) if sample.scene in SCENES else -1
                groups.setdefault((rank, sample.scene, sample.workers), []).append(sample)
        return [
            Series(scene, workers, group) for (_, scene, workers), group in sorted(groups.items())
        ]

    def faults(self) -> list[str]:
        """Each reason that a scene's time does not count."""
        faults = [f"`{sample.scene}`: {sample.fault}" for sample in self.samples if sample.fault]
        for scene in SCENES:
            hashes = {each.hash for each in self.samples if each.scene == scene and each.hash}
            if len(hashes) > 1:
                faults.append(
                    f"`{scene}` ended on {len(hashes)} different hashes: the samples "
                    "are of different builds, or determinism is broken"
                )
        return list(dict.fromkeys(faults))


def this_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"^model name\s*: (.+)$", text, re.MULTILINE)
    name = model[1] if model else platform.processor() or platform.machine()
    return f"{name}, {os.cpu_count()} logical cores"


def write(log: Log, path: Path) -> None:
    """Replaces the file whole, so that an interrupted race leaves one that can be read."""
    lines = ",\n".join(json.dumps(asdict(sample)) for sample in log.samples)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(f'{{"machine": {json.dumps(log.machine)}, "samples": [\n{lines}\n]}}\n')
    partial.replace(path)


def read(paths: Iterable[Path]) -> Log:
    logs = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        try:
            document = json.loads(path.read_text())
            logs.append(
                Log(
                    str(document["machine"]),
                    [
                        make_sample(row["measure"], row, row["values"])
                        for row in document["samples"]
                    ],
                )
            )
        except (KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{path} is not a file of samples: {describe(error)}") from error
    machines = sorted({log.machine for log in logs})
    if len(machines) > 1:
        raise BadInput(f"the samples are of different machines: {'; '.join(machines)}")
    # A copy of a file adds nothing.
    distinct = [log for index, log in enumerate(logs) if log not in logs[:index]]
    return Log(machines[0], [sample for log in distinct for sample in log.samples])
