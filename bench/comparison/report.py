"""The samples and the verdicts as Markdown tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from .samples import Formula, Log, Series
from .targets import Verdict, hash_share, jolt_ratio, mean_speed_ratio, save_ratio, speed_ratio

# Their figures are not taken at a worker count of the caller's choice.
WITHOUT_WORKERS = ("small_world", "batch", "allocations")


def number(value: float, style: str = "") -> str:
    """Without a style, it has three significant digits, or all that are before the point."""
    return format(value, style or (",.0f" if value >= 99.95 else "#.3g"))


@dataclass(frozen=True)
class Column:
    title: str
    figure: str | Formula
    style: str = ""
    with_range: bool = False

    def cell(self, series: Series) -> str:
        spread = series.spread(self.figure)
        text = number(spread.median, self.style)
        if self.with_range and len(series.samples) > 1:
            text += f" ({number(spread.low, self.style)} to {number(spread.high, self.style)})"
        return text


def ratio(title: str, figure: str | Formula) -> Column:
    return Column(title, figure, ".2f", with_range=True)


ONE_AND_TWO = (
    Column("One worker, ms", "one_worker_ms"),
    Column("Two workers, ms", "two_workers_ms"),
)
SECTIONS: dict[str, tuple[str, tuple[Column, ...]]] = {
    "scenes": (
        "Against Box3D",
        (
            Column("Isostep, ms", "isostep_ms", with_range=True),
            Column("Box3D, ms", "box3d_ms", with_range=True),
            ratio("Box3D's time over ours", speed_ratio),
            Column("Hash's share", hash_share, ".1%"),
        ),
    ),
    "saves": (
        "Save and restore, against Jolt with its own recorder and with a plain buffer",
        (
            Column("Save, ms", "save_ms"),
            Column("Restore, ms", "restore_ms"),
            Column("Bytes", "save_bytes"),
            Column("Jolt's save to a buffer, ms", "jolt_buffer_save_ms"),
            Column("Its restore, ms", "jolt_buffer_restore_ms"),
            Column("Its bytes", "jolt_save_bytes"),
            ratio("Its own recorder's time over ours", partial(jolt_ratio, recorder="stream")),
            ratio("The faster one's over ours", save_ratio),
        ),
    ),
    "rollback": (
        "Rollback",
        (
            Column("8 plain ticks, ms", "plain_ms"),
            Column("A restore and 8 saved ticks, ms", "rollback_ms"),
            ratio("Ratio", "ratio"),
        ),
    ),
    "serial_share": (
        "Work that is not forked",
        (
            Column("Tick, ms", "tick_ms"),
            Column("Outside forks, ms", "serial_ms"),
            Column("Forks a tick", "forks_per_tick", ".1f"),
            Column("Share", "share", ".1%", with_range=True),
        ),
    ),
    "small_world": ("A small world", (*ONE_AND_TWO, ratio("Two over one", "ratio"))),
    "batch": ("A batch of small worlds", (*ONE_AND_TWO, ratio("One over two", "speedup"))),
    "scaling": (
        "Ten times the pyramids",
        (
            Column("Tick, ms", "tick_ms"),
            Column("Tenfold, ms", "tenfold_tick_ms"),
            ratio("Ratio of time", "time_ratio"),
            Column("Heap, bytes", "heap_bytes"),
            Column("Tenfold, bytes", "tenfold_heap_bytes"),
            Column("Ratio of memory", "memory_ratio", ".2f"),
        ),
    ),
}


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def series_table(series: list[Series], columns: tuple[Column, ...]) -> str:
    return table(
        ["Scene", "Workers", "Runs", *(column.title for column in columns)],
        (
            [
                f"`{each.scene}`",
                str(each.workers),
                str(len(each.samples)),
                *(column.cell(each) for column in columns),
            ]
            for each in series
        ),
    )


def summary_table(series: list[Series]) -> str:
    rows = []
    for workers in sorted({each.workers for each in series}):
        group = [each for each in series if each.workers == workers]
        worst, scene = min((each.spread(speed_ratio).median, each.scene) for each in group)
        rows.append(
            [
                str(workers),
                str(len(group)),
                f"{mean_speed_ratio(group):.2f}",
                f"{worst:.2f} (`{scene}`)",
            ]
        )
    return table(["Workers", "Scenes", "Geometric mean", "Worst scene"], rows)


def verdict_row(verdict: Verdict) -> list[str]:
    target = verdict.target
    bound = format(target.bound, target.style)
    if target.bound:
        bound += " or more" if target.at_least else " or less"
    if verdict.figure is None:
        return [target.title, "", "", bound, "not measured"]
    figure = format(verdict.figure, target.style)
    if verdict.worst_scene:
        figure += f" (`{verdict.worst_scene}`)"
    outcome = {True: "met", False: "**missed**", None: "not judged"}[verdict.met]
    if verdict.scenes_measured < len(target.scenes):
        outcome += f" ({verdict.scenes_measured} of {len(target.scenes)} scenes were run)"
    workers = "" if target.measure in WITHOUT_WORKERS else str(verdict.workers)
    return [target.title, workers, figure, bound, outcome]


def markdown(log: Log, verdicts: list[Verdict]) -> str:
    blocks = [
        f"Measured on: {log.machine}.\n"
        "Each figure is a median, with the lowest and highest in brackets. "
        "A ratio is taken within each run."
    ]
    for measure, (title, columns) in SECTIONS.items():
        if series := log.series(measure):
            blocks += [f"## {title}", series_table(series, columns)]
            if measure == "scenes":
                blocks.append(summary_table(series))
    blocks += [
        "## Targets",
        table(["Measure", "Workers", "Figure", "Target", "Outcome"], map(verdict_row, verdicts)),
    ]
    if faults := log.faults():
        blocks += ["## Times that do not count", "\n".join(f"- {fault}" for fault in faults)]
    return "\n\n".join(blocks)
