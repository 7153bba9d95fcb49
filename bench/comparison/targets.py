"""The targets, and whether the samples meet them."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass

from .race import CROWDED_SCENES, SAVE_SCENES, SCALING_SCENES
from .samples import SCENES, Formula, Log, Series


def speed_ratio(values: Mapping[str, float]) -> float:
    return values["box3d_ms"] / values["isostep_ms"]


def hash_share(values: Mapping[str, float]) -> float:
    return values["hash_ms"] / values["isostep_ms"]


def jolt_ratio(values: Mapping[str, float], recorder: str) -> float:
    jolt_ms = values[f"jolt_{recorder}_save_ms"] + values[f"jolt_{recorder}_restore_ms"]
    return jolt_ms / (values["save_ms"] + values["restore_ms"])


def save_ratio(values: Mapping[str, float]) -> float:
    """Against the faster of Jolt's two recorders."""
    return min(jolt_ratio(values, "stream"), jolt_ratio(values, "buffer"))


def mean_speed_ratio(series: list[Series]) -> float:
    return statistics.geometric_mean(each.spread(speed_ratio).median for each in series)


@dataclass(frozen=True)
class Target:
    """A bound on the worst scene's median, unless it is on their geometric mean."""

    title: str
    measure: str
    figure: str | Formula
    bound: float
    at_least: bool = False
    # Those that it is set for. Empty means the measure's only one.
    scenes: tuple[str, ...] = ()
    style: str = ".2f"
    mean: bool = False


# Two timings of the same work differ by about this much, so "never slower" cannot be held closer.
TIMING_NOISE = 0.02

TARGETS = (
    Target(
        "Box3D's time over ours, geometric mean",
        "scenes",
        speed_ratio,
        2.0,
        at_least=True,
        scenes=SCENES,
        mean=True,
    ),
    Target(
        "The same, worst scene but `large_world`",
        "scenes",
        speed_ratio,
        1.2,
        at_least=True,
        scenes=tuple(scene for scene in SCENES if scene != "large_world"),
    ),
    Target(
        "The same, `large_world`",
        "scenes",
        speed_ratio,
        1.0,
        at_least=True,
        scenes=("large_world",),
    ),
    Target(
        "The hash's share of a tick, worst scene",
        "scenes",
        hash_share,
        0.08,
        scenes=SCENES,
        style=".1%",
    ),
    Target(
        "Jolt's save plus restore over ours, worst scene",
        "saves",
        save_ratio,
        5,
        at_least=True,
        scenes=SAVE_SCENES,
    ),
    Target(
        "A restore and 8 ticks, saving each, over 8 plain ticks",
        "rollback",
        "ratio",
        1.15,
        style=".3f",
    ),
    Target(
        "Share of a tick that is not forked, worst scene",
        "serial_share",
        "share",
        0.05,
        scenes=CROWDED_SCENES,
        style=".1%",
    ),
    Target(
        "A 20-body world's time on two workers over one",
        "small_world",
        "ratio",
        1 + TIMING_NOISE,
        style=".3f",
    ),
    Target(
        "Speed of 1,000 such worlds on two workers over one", "batch", "speedup", 1.8, at_least=True
    ),
    Target("Time with ten times the pyramids", "scaling", "time_ratio", 12, scenes=SCALING_SCENES),
    Target(
        "Memory with ten times the pyramids", "scaling", "memory_ratio", 11, scenes=SCALING_SCENES
    ),
    Target(
        "Tests that find a heap allocation in a steady tick",
        "allocations",
        "failures",
        0,
        style=".0f",
    ),
)


@dataclass(frozen=True)
class Verdict:
    """Of one target at one worker count. It has no figure if nothing was measured."""

    target: Target
    workers: int = 0
    figure: float | None = None
    worst_scene: str = ""
    scenes_measured: int = 0
    # False if it rests on a scene that ended outside its quality limits.
    counts: bool = True

    @property
    def met(self) -> bool | None:
        """None if the samples do not decide it. A mean needs all its scenes."""
        partial_mean = self.target.mean and self.scenes_measured < len(self.target.scenes)
        if self.figure is None or not self.counts or partial_mean:
            return None
        bound = self.target.bound
        return self.figure >= bound if self.target.at_least else self.figure <= bound


def judge_series(target: Target, series: list[Series]) -> Verdict:
    workers = series[0].workers
    medians = [(each.spread(target.figure).median, each.scene) for each in series]
    counts = not any(sample.fault for each in series for sample in each.samples)
    if target.mean:
        # Rounded, or the logarithms could take a mean of exactly the bound to just under it.
        mean = round(statistics.geometric_mean(median for median, _ in medians), 9)
        return Verdict(target, workers, mean, "", len(series), counts)
    figure, scene = min(medians) if target.at_least else max(medians)
    return Verdict(
        target, workers, figure, scene if len(target.scenes) > 1 else "", len(series), counts
    )


def judge(log: Log) -> list[Verdict]:
    verdicts = []
    for target in TARGETS:
        series = [
            each
            for each in log.series(target.measure)
            if each.scene in target.scenes or not target.scenes
        ]
        verdicts += [
            judge_series(target, [each for each in series if each.workers == workers])
            for workers in sorted({each.workers for each in series})
        ] or [Verdict(target)]
    return verdicts
