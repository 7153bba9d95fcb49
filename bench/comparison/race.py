"""Which programs each measure runs, how often and in what order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

from . import programs
from .programs import Row
from .samples import BadInput, Sample, describe, make_sample

SAVE_SCENES = ("18_pyramids", "large_pyramid", "many_pyramids")
SCALING_SCENES = ("18_pyramids", "196_pyramids")
# Those with over 5,000 awake bodies.
CROWDED_SCENES = (
    "large_pyramid",
    "many_pyramids",
    "joint_grid",
    "junkyard",
    "convex_pile",
    "washer",
)
# Building large_world takes a hundred times as long as the part of it that is timed.
MAX_EXTENDED_PAIRS = 21


@dataclass(frozen=True)
class Plan:
    box3d: Path | None
    bin: Path
    scenes: tuple[str, ...]
    workers: tuple[int, ...]
    pairs: int
    min_seconds: float

    def program(self, name: str) -> Path:
        return programs.find(
            self.bin / name,
            "docs/building.md says how to build it, and --measures can leave out what needs it",
        )


def sample_of(measure: str, row: Row) -> Sample:
    try:
        return make_sample(measure, row, row)
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"cannot read the output for '{measure}': {describe(error)}") from error


def run_pair(pair: int, ours: Callable[[], Row], theirs: Callable[[], Row]) -> Row:
    """The two take turns to go first, so that a drift in the machine's speed favours neither."""
    first, second = (theirs, ours) if pair % 2 == 0 else (ours, theirs)
    return first() | second()


def race_scene(
    plan: Plan, isostep: Path, box3d: Path, scene: str, workers: int
) -> Iterator[Sample]:
    pair = 0
    timed_s = 0.0
    while pair < plan.pairs or (timed_s < plan.min_seconds and pair < MAX_EXTENDED_PAIRS):
        row = run_pair(
            pair,
            lambda: programs.isostep_bench(isostep, scene, workers),
            lambda: {"box3d_ms": programs.box3d_ms(box3d, scene, workers)},
        )
        sample = sample_of("scenes", row | {"scene": scene, "workers": workers})
        yield sample
        pair += 1
        timed_s += (sample.values["isostep_ms"] + sample.values["box3d_ms"]) / 1000


def scenes(plan: Plan) -> Iterator[Sample]:
    if plan.box3d is None:
        raise BadInput("the measure 'scenes' needs the path of Box3D's benchmark program")
    box3d = programs.find(plan.box3d, "give the path of Box3D's built benchmark program")
    isostep = plan.program("isostep")
    return (
        sample
        for scene, workers in product(plan.scenes, plan.workers)
        for sample in race_scene(plan, isostep, box3d, scene, workers)
    )


def saves(plan: Plan) -> Iterator[Sample]:
    isostep, jolt = plan.program("isostep_measure"), plan.program("jolt_measure")

    def race(scene: str, workers: int, pair: int) -> Sample:
        arguments = ("saves", "--scene", scene, "--workers", str(workers))
        return sample_of(
            "saves",
            run_pair(
                pair,
                lambda: programs.measure(isostep, *arguments),
                lambda: {
                    f"jolt_{name}": value
                    for name, value in programs.measure(jolt, *arguments).items()
                },
            ),
        )

    return (race(*each) for each in product(SAVE_SCENES, plan.workers, range(plan.pairs)))


def alone(measure: str, plan: Plan, runs: list[list[str]]) -> Iterator[Sample]:
    """Runs a measure of Isostep against itself, once for each list of arguments."""
    program = plan.program("isostep_measure")
    return (
        sample_of(measure, programs.measure(program, measure, *arguments)) for arguments in runs
    )


def rollback(plan: Plan) -> Iterator[Sample]:
    return alone("rollback", plan, plan.pairs * [["--workers", str(n)] for n in plan.workers])


def serial_share(plan: Plan) -> Iterator[Sample]:
    # One run is enough: a share of the same run's time moves little with the machine's speed.
    return alone(
        "serial_share",
        plan,
        [["--scene", scene] for scene in plan.scenes if scene in CROWDED_SCENES],
    )


def one_worker_against_two(measure: str, plan: Plan) -> Iterator[Sample]:
    return alone(measure, plan, [[] for _ in range(plan.pairs)])


def scaling(plan: Plan) -> Iterator[Sample]:
    return alone(
        "scaling",
        plan,
        plan.pairs
        * [
            ["--scene", scene, "--workers", str(n)]
            for scene in SCALING_SCENES
            for n in plan.workers
        ],
    )


def allocations(plan: Plan) -> Iterator[Sample]:
    program = plan.program("allocations_test")

    def run() -> Iterator[Sample]:
        row = programs.google_tests(program)
        yield sample_of("allocations", row | {"scene": "all", "workers": 1})

    return run()


MEASURES: dict[str, Callable[[Plan], Iterator[Sample]]] = {
    "scenes": scenes,
    "saves": saves,
    "rollback": rollback,
    "serial_share": serial_share,
    "small_world": partial(one_worker_against_two, "small_world"),
    "batch": partial(one_worker_against_two, "batch"),
    "scaling": scaling,
    "allocations": allocations,
}
