"""A chart of the time course of the looks at one area, at each level. course.svg is its template."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from app.analysis.divergence import Divergence
from app.analysis.findings import Pair, TimeCourse
from app.export.charts.parts import WIDTH, Chart, Palette, lay_out_key, round_ticks, shorten
from app.export.templates import fill_in
from models.geometry import Array

LEFT = 40
RIGHT = WIDTH - 16
PLOT_HEIGHT = 140
TOP_GAP = 10
AXIS_HEIGHT = 24
MAX_TITLE_LETTERS = 36


class _Curve(NamedTuple):
    """Points (n, 2) are in the chart's own units."""

    colour: str
    line: Array
    band: Array
    """The outline of its interval."""


def chart_course(area: str, course: TimeCourse, divergences: Mapping[Pair, Divergence], palette: Palette) -> Chart:
    """The share of the gaze on a scale of 0 to 100%. A dashed line marks each of the area's `divergences`."""
    key, key_bottom = lay_out_key(list(course.by_level), palette)
    top = key_bottom + TOP_GAP
    bottom = top + PLOT_HEIGHT
    bins = max((len(estimates.mean) for estimates in course.by_level.values()), default=1)
    length_s = bins * course.bin_ms / 1000
    x_per_s = (RIGHT - LEFT) / length_s
    x = LEFT + x_per_s * (np.arange(bins) + 0.5) * course.bin_ms / 1000

    def place(shares: Array) -> Array:
        return np.column_stack([x, bottom - PLOT_HEIGHT * shares])[np.isfinite(shares)]

    curves = [
        _Curve(palette.by_level[level], place(each.mean), np.vstack([place(each.low), place(each.high)[::-1]]))
        for level, each in course.by_level.items()
    ]
    height = bottom + AXIS_HEIGHT
    svg = fill_in(
        "charts/course.svg",
        title=f"Gaze in {shorten(area, MAX_TITLE_LETTERS)}",
        key=key,
        width=WIDTH,
        height=height,
        ink=palette.ink,
        left=LEFT,
        right=RIGHT,
        top=top,
        bottom=bottom,
        x_per_s=x_per_s,
        ticks_s=[tick for tick in round_ticks(length_s) if tick <= length_s],
        curves=curves,
        divergences=[divergence for pair, divergence in divergences.items() if pair.area == area],
    )
    return Chart(svg, WIDTH, height)
