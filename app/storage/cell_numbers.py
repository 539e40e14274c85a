"""Numbers from a table's cells, with whichever marks a spreadsheet put between their digits."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from models.errors import UserError
from models.geometry import Array

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,'’\s])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")
_DECIMALS = re.compile(r"(?P<mark>[.,])(\d{1,2}|\d{4,})$", re.MULTILINE)
"""A mark with other than three digits after it cannot stand for thousands."""


def find_decimal_mark(columns: Iterable[Sequence[str]], separator: str) -> str | None:
    """The point or the comma, as some columns of numbers use it, or None if they do not tell."""
    text = "\n".join(chain.from_iterable(columns))
    if "," not in text and separator != ";":  # Spreadsheets use semicolons where a point marks thousands.
        return "."
    marks = {match["mark"] for match in _DECIMALS.finditer(text)}
    return marks.pop() if len(marks) == 1 else None


def parse_numbers(cells: Sequence[str], lines: Sequence[int], decimal_mark: str | None, path: Path) -> Array:
    """Each cell's number, or NaN if it is missing. Raises `UserError` with the line of a cell that has none."""
    if decimal_mark == ".":
        with suppress(ValueError):  # Plain numbers are read with no Python code run for each.
            filled = map({"": "nan"}.get, cells, cells, strict=True)
            values = np.fromiter(map(float, filled), float, len(cells))
            if not np.isinf(values).any():
                return values
    values = np.empty(len(cells))
    for row, (cell, line) in enumerate(zip(cells, lines, strict=True)):
        try:
            values[row] = parse_number(cell, decimal_mark)
        except ValueError as error:
            raise UserError(f"Line {line} of {path} has {error}.") from None
    return values


def parse_number(cell: str, decimal_mark: str | None) -> float:
    """A cell's number, or NaN if it is missing. Raises `ValueError` with the words that describe a bad cell."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    if text.lower() in MISSING:
        return math.nan
    digits = _without_thousands_marks(text, decimal_mark)
    with suppress(ValueError):
        value = float(digits.replace(",", "."))
        if not math.isinf(value):
            return value
    raise ValueError(f"“{text[:40]}” where a number should be")


def _without_thousands_marks(text: str, decimal_mark: str | None) -> str:
    """Raises `ValueError` for a number such as 1,200 if the `decimal_mark` is not known."""
    grouped = _IN_THOUSANDS.fullmatch(text)
    if not grouped:
        return text
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        if decimal_mark is None:
            raise ValueError(
                f"“{text}”, which could be thousands or decimals: write it without the mark, or with two decimals"
            )
        if grouped["mark"] == decimal_mark:
            return text
    return text.replace(grouped["mark"], "")
