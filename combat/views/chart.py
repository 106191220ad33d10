"""Lays out a line chart for templates/combat/odds/chart.html, which draws it as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# The plot's edges in the template's 400 by 270 view box, which keeps its text legible on a phone.
LEFT, RIGHT, TOP, BOTTOM = 58, 384, 12, 222
# Past this many points the dots would run together.
_MOST_DOTS = 45


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[int, float]]
    style: int = 1


class Line(NamedTuple):
    name: str
    style: int
    path: str
    dots: str


class Chart(NamedTuple):
    x_label: str
    y_label: str
    x_ticks: list[tuple[str, str]]
    y_ticks: list[tuple[str, str]]
    lines: list[Line]
    ring: tuple[str, str] | None


def _step(span: float, most: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that crosses the span in at most `most` steps."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(power * size for size in (1, 2, 5, 10) if span / (power * size) <= most + 1e-9)


def line_chart(
    series: Sequence[Series],
    x_label: str,
    y_label: str,
    *,
    chances: bool,
    ring: tuple[int, float] | None = None,
) -> Chart:
    """The y axis starts at 0, and reads as percentages for `chances`. `ring` circles one point."""
    xs = [x for line in series for x, _ in line.points]
    low, high = (min(xs), max(xs)) if min(xs) < max(xs) else (xs[0] - 1, xs[0] + 1)
    x_step = max(round(_step(high - low, 8 if max(high, -low) < 1000 else 4)), 1)
    tallest = max(0.001, *(y for line in series for _, y in line.points))
    y_step = _step(tallest, 5)
    y_steps = math.ceil(tallest / y_step - 1e-9)

    def across(x: float) -> str:
        return f"{LEFT + (x - low) / (high - low) * (RIGHT - LEFT):.1f}"

    def up(y: float) -> str:
        return f"{BOTTOM - y / (y_step * y_steps) * (BOTTOM - TOP):.1f}"

    lines = []
    for name, points, style in series:
        places = [f"{across(x)} {up(y)}" for x, y in points]
        # A round line cap turns each stroke of no length into a dot.
        dots = "".join(f"M{place}h0" for place in places) if len(places) <= _MOST_DOTS else ""
        lines.append(Line(name, style, "M" + " ".join(places), dots))
    heights = [y_step * count for count in range(y_steps + 1)]
    return Chart(
        x_label,
        y_label,
        [(across(x), str(x)) for x in range(-(-low // x_step) * x_step, high + 1, x_step)],
        [(up(y), f"{y * 100:g}%" if chances else f"{y:g}") for y in heights],
        lines,
        (across(ring[0]), up(ring[1])) if ring else None,
    )
