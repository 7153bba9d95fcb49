"""Box3D's time over ours as an SVG bar chart.

It has no background, and only mid-tones, which stand out from both a white and a near-black page.
An image cannot tell which it is on: `prefers-color-scheme` follows the system, not the page.
"""

import math
from html import escape

from .samples import BadInput, Log, Spread
from .targets import mean_speed_ratio, speed_ratio

INK = "#767d86"
# For what is drawn on a bar, and so never meets the page.
DARK_INK = "#1b1f24"
# Blue and orange first, which colour-blind readers can tell apart.
COLOURS = ("#3987e5", "#d9771c", "#2a9d78", "#a56bd6")
WIDTH, LEFT, RIGHT, TOP = 780, 145, 56, 64
BAR, BAR_GAP, GROUP_GAP = 13, 2, 10


def text(x: float, y: float, words: str, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {extra}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, extra: str = "", ink: str = INK) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{ink}" {extra}/>'


def rectangle(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{BAR}" fill="{colour}"/>'


def bar(y: float, spread: Spread, scale: float, colour: str) -> list[str]:
    parts = [rectangle(LEFT, y, scale * spread.median, colour)]
    tip, middle = LEFT + scale * spread.median, y + BAR / 2
    for value, ink in ((spread.low, DARK_INK), (spread.high, INK)):
        if value != spread.median:
            x = LEFT + scale * value
            parts += [
                line(tip, middle, x, middle, ink=ink),
                line(x, middle - 3, x, middle + 3, ink=ink),
            ]
    # A label keeps clear of the dashed line at 1.
    label_x = LEFT + scale * max(spread.high, 1) + 6
    return [*parts, text(label_x, y + BAR - 2, f"{spread.median:.2f}", 'font-size="12"')]


def axis(end: int, scale: float, bottom: float) -> list[str]:
    parts = [line(LEFT + scale, TOP - 6, LEFT + scale, bottom, 'stroke-dasharray="4 3"')]
    for value in range(0, end + 1, math.ceil(end / 10)):
        x = LEFT + scale * value
        parts += [
            line(x, TOP - 6, x, bottom, 'stroke-opacity="0.25"'),
            text(x, bottom + 16, str(value), 'text-anchor="middle"'),
        ]
    return parts


def groups_of(log: Log) -> dict[str, dict[int, Spread]]:
    """Each group's bars, by worker count."""
    series = log.series("scenes")
    if not series:
        raise BadInput("--chart needs samples of the measure 'scenes'")
    groups: dict[str, dict[int, Spread]] = {}
    for each in series:
        groups.setdefault(each.scene, {})[each.workers] = each.spread(speed_ratio)
    means = {
        workers: mean_speed_ratio([each for each in series if each.workers == workers])
        for workers in sorted({each.workers for each in series})
    }
    groups["geometric mean"] = {
        workers: Spread(mean, mean, mean) for workers, mean in means.items()
    }
    return groups


def svg(log: Log) -> str:
    groups = groups_of(log)
    colours = {
        workers: COLOURS[index % len(COLOURS)]
        for index, workers in enumerate(groups["geometric mean"])
    }
    end = math.ceil(max(spread.high for bars in groups.values() for spread in bars.values()))
    scale = (WIDTH - LEFT - RIGHT) / end
    title = "Box3D's time over Isostep's, whose time includes the state hash"

    parts = [text(LEFT, 20, title, 'font-size="15" font-weight="bold"')]
    for index, (workers, colour) in enumerate(colours.items()):
        x = LEFT + 110 * index
        parts += [
            rectangle(x, 33, BAR, colour),
            text(x + BAR + 6, 44, f"{workers} worker{'' if workers == 1 else 's'}"),
        ]
    y = TOP
    for name, bars in groups.items():
        weight = "bold" if name == "geometric mean" else "normal"
        parts.append(
            text(
                LEFT - 8,
                y + len(bars) * (BAR + BAR_GAP) / 2 + 3,
                name,
                f'text-anchor="end" font-weight="{weight}"',
            )
        )
        for workers, spread in bars.items():
            parts += bar(y, spread, scale, colours[workers])
            y += BAR + BAR_GAP
        y += GROUP_GAP
    notes = (
        "Longer is better, and the dashed line is Box3D's speed. Whiskers span all pairs of runs.",
        log.machine,
    )
    parts += [
        text(LEFT, y + 36 + 16 * index, note, 'font-size="12"') for index, note in enumerate(notes)
    ]
    height = y + 62
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="13" fill="{INK}">',
            f"<title>{escape(title)}</title>",
            *axis(end, scale, y - 4),
            *parts,
            "</svg>\n",
        ]
    )
