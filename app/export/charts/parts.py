"""What every chart has: a size, round ticks, and a key to its colours."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from app.analysis.colours import assign_colours
from app.analysis.factors import NO_LEVEL
from app.analysis.results import Results

WIDTH = 420
LETTER_WIDTH = 7
"""About that of a letter, since SVG cannot wrap or measure its own text."""
KEY_TOP = 36
KEY_ROW_HEIGHT = 17
KEY_SWATCH_WIDTH = 28
MAX_LABEL_LETTERS = 22
MAX_TICK_STEPS = 5


class Chart(NamedTuple):
    """A finished chart."""

    svg: str
    width: float
    height: float


class Palette(NamedTuple):
    """The colours of a chart."""

    ink: str
    """Of its text and axes."""
    by_level: Mapping[str, str]

    @classmethod
    def of(cls, results: Results, ink: str) -> Palette:
        """Each level keeps its colour, whatever is filtered out."""
        levels = results.factors.levels[results.choices.factor]
        return cls(ink, assign_colours([*filter(None, levels), ""]))


class KeyEntry(NamedTuple):
    """One colour in a key."""

    label: str
    colour: str
    x: float
    y: float


def lay_out_key(levels: list[str], palette: Palette) -> tuple[list[KeyEntry], float]:
    """The key under a chart's title, and how far down it ends. A chart with no named level has none."""
    if not any(levels):
        return [], KEY_TOP - KEY_ROW_HEIGHT / 2
    entries = []
    x = 0
    y = KEY_TOP
    for level in levels:
        label = shorten(level or NO_LEVEL)
        width = KEY_SWATCH_WIDTH + LETTER_WIDTH * len(label)
        if x + width > WIDTH:
            x = 0
            y += KEY_ROW_HEIGHT
        entries.append(KeyEntry(label, palette.by_level[level], x, y))
        x += width
    return entries, y + KEY_ROW_HEIGHT / 2


def shorten(text: str, letters: int = MAX_LABEL_LETTERS) -> str:
    """Text cut to a length, and without the control characters that XML forbids."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return printable if len(printable) <= letters else f"{printable[: letters - 1]}…"


def round_ticks(highest: float) -> list[float]:
    """Evenly spaced round numbers from 0 to at least `highest`."""
    highest = highest if highest > 0 else 1
    power = 10 ** math.floor(math.log10(highest / MAX_TICK_STEPS))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor * MAX_TICK_STEPS >= highest)
    return (step * np.arange(math.ceil(highest / step - 1e-9) + 1)).round(9).tolist()
