"""CSV tables: read as programs and spreadsheets save them, and written so that text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from models.errors import UserError
from models.geometry import Array

MAX_BYTES = 2 << 30
MAX_LINE = 1 << 20
HEADER_WITHIN_LINES = 100
CHUNK_ROWS = 500
SEPARATORS = ",;\t| "
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
FORMULA_STARTS = tuple("=+-@'#")
"""The last two would otherwise not be read back as they were."""
_CONTROLS = re.compile(r"[\x00-\x1f\N{REPLACEMENT CHARACTER}]")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Cell = str | float | None


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def encode(self) -> bytes:
        return encode_rows([self.header, *self.rows])


def show(cell: Cell) -> str:
    """Three decimals at most, and nothing for a missing value."""
    if isinstance(cell, str):
        return cell
    return "" if cell is None or math.isnan(cell) else f"{cell:.3f}".rstrip("0").rstrip(".")


def as_text(cell: Cell) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it, which `read_columns` takes off."""
    if not isinstance(cell, str):
        return show(cell)
    text = _CONTROLS.sub(" ", cell).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def encode_rows(rows: Iterable[Iterable[Cell]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode(errors="replace")


class Columns(NamedTuple):
    lines: Array
    numbers: Array
    """(rows, columns), with NaN for an empty cell."""
    texts: list[list[str]]
    """A list for each column."""


def read_columns(
    path: Path, numbers: Sequence[str], texts: Sequence[str] = (), optional: Sequence[str] = (), cut_off: bool = False
) -> Columns:
    """`optional` columns may be absent. If the file was `cut_off`, an unfinished last line is left out."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 2 GiB.")
    wanted, parts = [*numbers, *texts], [np.empty((0, 1 + len(numbers)))]
    words: list[list[str]] = [[] for _ in texts]
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            header_line, separator, names = _find_header(file, path, [n for n in wanted if n not in optional])
            source = (line for line in file if line.endswith(("\n", "\r"))) if cut_off else file
            rows = _rows(source, path, header_line, separator, names)
            while chunk := list(islice(rows, CHUNK_ROWS)):
                *columns, lines = zip(*chunk, strict=True)
                cells = [columns[names.index(name)] if name in names else [""] * len(lines) for name in wanted]
                values = (_numbers(column, lines, separator, path) for column in cells[: len(numbers)])
                parts.append(np.column_stack([lines, *values]))
                for found, column in zip(words, cells[len(numbers) :], strict=True):
                    found += map({cell: _text(cell, path) for cell in set(column)}.__getitem__, column)
        except csv.Error as error:
            raise UserError(f"The file {path} is not a CSV table ({error}).") from error
    table = np.vstack(parts)
    return Columns(table[:, 0].astype(int), table[:, 1:], words)


def _rows(source: Iterable[str], path: Path, header_line: int, separator: str, names: list[str]) -> Iterator[list]:
    """Each row's cells, and then its line number. Empty rows, comments and repeated headers are skipped."""
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    for row in reader:
        line = header_line + reader.line_num
        if not (row and row[0][:1].isdigit()) and (
            not "".join(row).strip() or row[0].startswith("# ") or _names(row) == names
        ):
            continue
        if len(row) != len(names):
            if "".join(row[len(names) :]).strip():
                raise UserError(f"Line {line} of {path} has more cells than the header has names.")
            row = (row + [""] * len(names))[: len(names)]
        yield [*row, line]


def _text(cell: str, path: Path) -> str:
    if "\N{REPLACEMENT CHARACTER}" in cell:
        raise UserError(f"The file {path} has letters that are not UTF-8, so save it as CSV UTF-8.")
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell.strip()


def _numbers(cells: Sequence[str], lines: Sequence[int], separator: str, path: Path) -> Array:
    if separator != ";":
        with suppress(ValueError):
            if not np.isinf(values := np.array([cell or "nan" for cell in cells], float)).any():
                return values
    values = np.empty(len(cells))
    for row, (cell, line) in enumerate(zip(cells, lines, strict=True)):
        try:
            values[row] = _number(cell, separator)
        except ValueError as error:
            raise UserError(f"Line {line} of {path} has {error}.") from None
    return values


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _find_header(file: TextIO, path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(iter(lambda: file.readline(MAX_LINE), ""), HEADER_WITHIN_LINES), 1):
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
