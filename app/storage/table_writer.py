"""Writes every table that the app saves, so that in all of them text stays text and numbers read alike."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

FORMULA_STARTS = "=", "+", "-", "@"
MISREAD_STARTS = "'", "#", "```"
"""Without an apostrophe before it, text that starts so would be read back as escaped text, or be passed over."""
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
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow(
            [
                _encode_text(cell, keeps_line_breaks) if isinstance(cell, str) else _format_number(cell, own_decimals)
                for cell, own_decimals in zip(row, decimals or repeat(None), strict=False)
            ]
        )
    return text.getvalue().encode(errors="replace")


def format_cell(cell: Cell, decimals: int | None = None) -> str:
    """A cell as people read it. A missing value is empty."""
    return cell if isinstance(cell, str) else _format_number(cell, decimals)


def could_be_formula(text: str) -> bool:
    """Whether a spreadsheet might run this text. It does not run a plain number, such as the marker -1."""
    return text.startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text)


def _format_number(number: float | None, decimals: int | None) -> str:
    if number is None or math.isnan(number):
        return ""
    if decimals is None:
        return f"{number:.3f}".rstrip("0").rstrip(".")
    return f"{number:.{decimals}f}"


@lru_cache(maxsize=4096)
def _encode_text(cell: str, keeps_line_breaks: bool) -> str:
    """The answers are kept, since a long table repeats a few names in every row."""
    controls = _CONTROLS_BUT_LINE_BREAKS if keeps_line_breaks else _CONTROLS
    text = controls.sub(" ", cell).strip()
    needs_apostrophe = could_be_formula(text) or text.startswith(MISREAD_STARTS)
    return f"'{text}" if needs_apostrophe else text
