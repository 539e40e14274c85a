"""Columns of numbers from CSV files, as programs and spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

from models.errors import UserError

MOST_BYTES = 2 << 30
HEADER_WITHIN_LINES = 100
SEPARATORS = ",;\t| "
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def read_numbers(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[float]]]:
    """Each row's line number and its values in `columns`. Empty cells are NaN, and empty rows are skipped."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 2 GiB.")
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            header_line, separator, names = _find_header(file, path, columns)
            places = [names.index(column) for column in columns]
            rows = csv.reader(file, delimiter=separator, skipinitialspace=True)
            for row in rows:
                line = header_line + rows.line_num
                if not "".join(row).strip() or row[0].startswith("# ") or (row[0][:1] > "9" and _names(row) == names):
                    continue
                if "".join(row[len(names) :]).strip():
                    raise UserError(f"Line {line} of {path} has more cells than the header has names.")
                try:
                    yield line, [_number(row[place] if place < len(row) else "", separator) for place in places]
                except ValueError as error:
                    raise UserError(f"Line {line} of {path} has {error}.") from None
        except csv.Error as error:
            raise UserError(f"The file {path} is not a CSV table ({error}).") from error


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _find_header(file: TextIO, path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(file, HEADER_WITHIN_LINES), 1):
        for separator in SEPARATORS:
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            if repeated := [column for column in columns if names.count(column) > 1]:
                raise UserError(f"The file {path} has two columns named {repeated[0]}.")
            if set(columns) <= set(names):
                return number, separator, names
    raise UserError(f"The file {path} must be a UTF-8 CSV table with the columns {', '.join(columns)}.")


def _number(cell: str, separator: str) -> float:
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    if text.lower() in MISSING:
        return math.nan
    if ("," in text or separator == ";") and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(
            f"“{text}”, which could be thousands or decimals: write it without the mark, or with two decimals"
        )
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise ValueError(f"“{text[:40]}” where a number should be")
    return value
