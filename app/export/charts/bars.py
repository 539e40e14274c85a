"""A bar chart of one measure: its mean and interval in each area, at each level. bars.svg is its template."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.analysis.findings import Findings
from app.analysis.measures import MEASURES, Measure
from app.export.charts.parts import LETTER_WIDTH, WIDTH, Chart, Palette, lay_out_key, round_ticks, shorten
from app.export.templates import fill_in

BAR_HEIGHT = 15
BAR_STEP = 17
AREA_GAP = 10
AXIS_HEIGHT = 22
VALUE_WIDTH = 46
"""Room for a figure after the longest bar."""


class _Bar(NamedTuple):
    """Its lengths are in the measure's own unit."""

    top: float
    colour: str
    mean: float
    interval: tuple[float, float] | None
    text: str


def chart_means(findings: Findings, areas: Sequence[str], measure: Measure, palette: Palette) -> Chart:
    """A group of bars for each of some areas. A mean that is not known has a dash."""
    column = MEASURES.index(measure)
    key, top = lay_out_key(findings.levels, palette)
    bars = []
    labels = []
    y = top + AREA_GAP / 2
    for area in areas:
        by_level = findings.means[area]
        rows = max(len(by_level), 1)
        labels.append((shorten(area), y + rows * BAR_STEP / 2))
        for row, (level, estimates) in enumerate(by_level.items()):
            mean, low, high, _ = (float(values[column]) for values in estimates)
            interval = None if math.isnan(low) else (low, high)
            text = "–" if math.isnan(mean) else f"{mean:.{measure.decimals}f}"
            bars.append(_Bar(y + row * BAR_STEP, palette.by_level[level], float(np.nan_to_num(mean)), interval, text))
        y += rows * BAR_STEP + AREA_GAP

    ticks = round_ticks(max((bar.interval[1] if bar.interval else bar.mean for bar in bars), default=0))
    left = LETTER_WIDTH * max((len(label) for label, _ in labels), default=0) + 12
    height = y + AXIS_HEIGHT
    svg = fill_in(
        "charts/bars.svg",
        title=measure.heading,
        key=key,
        width=WIDTH,
        height=height,
        ink=palette.ink,
        left=left,
        top=top,
        bottom=y,
        scale=(WIDTH - left - VALUE_WIDTH) / ticks[-1],
        ticks=ticks,
        labels=labels,
        bars=bars,
        bar_height=BAR_HEIGHT,
    )
    return Chart(svg, WIDTH, height)
