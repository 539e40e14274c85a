"""Writes every table that the app saves, so that in all of them text stays text and numbers read alike."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

FORMULA_STARTS = "=", "+", "-", "@"
MISREAD_STARTS = "'", "#"
"""Without an apostrophe before it, text that starts so would be read back as escaped text or as a comment."""
_SIGNED_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x1f\N{REPLACEMENT CHARACTER}]")
_CONTROLS_BUT_LINE_BREAKS = re.compile(rf"(?!\n){_CONTROLS.pattern}")

Cell = str | float | None
"""None and NaN are missing values."""
Decimals = Sequence[int | None]
"""For each column, the digits after the point. With None, a number has as many as it needs, up to three."""


class Table(NamedTuple):
    """Rows of cells under a row of column names."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: Decimals | None = None

    def encode(self) -> bytes:
        """The content of a file that holds this table."""
        return encode_rows([self.header, *self.rows], self.decimals)


def encode_rows(
    rows: Iterable[Iterable[Cell]], decimals: Decimals | None = None, keeps_line_breaks: bool = False
) -> bytes:
    """Whole lines of UTF-8: one for each row, unless it `keeps_line_breaks` within cells."""
    controls = _CONTROLS_BUT_LINE_BREAKS if keeps_line_breaks else _CONTROLS
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow(map(_encode_cell, row, decimals or repeat(None), repeat(controls), strict=False))
    return text.getvalue().encode(errors="replace")


def format_cell(cell: Cell, decimals: int | None = None) -> str:
    """A cell as people read it. A missing value is empty."""
    if isinstance(cell, str):
        return cell
    if cell is None or math.isnan(cell):
        return ""
    if decimals is None:
        return f"{cell:.3f}".rstrip("0").rstrip(".")
    return f"{cell:.{decimals}f}"


def could_be_formula(text: str) -> bool:
    """Whether a spreadsheet might run this text. It does not run a plain number, such as the marker -1."""
    return text.startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text)


def _encode_cell(cell: Cell, decimals: int | None, controls: re.Pattern[str]) -> str:
    if not isinstance(cell, str):
        return format_cell(cell, decimals)
    text = controls.sub(" ", cell).strip()
    needs_apostrophe = could_be_formula(text) or text.startswith(MISREAD_STARTS)
    return f"'{text}" if needs_apostrophe else text
