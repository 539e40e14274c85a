"""Reads CSV tables as programs and spreadsheets save them.

The encoding, the separator, the letter case and punctuation of column names, the decimal mark, and any title lines,
comments, empty rows and repeated headers make no difference. What is ambiguous raises `UserError` with its line.
"""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import batched, chain, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.storage.cell_numbers import find_decimal_mark, parse_numbers
from app.storage.table_writer import FORMULA_STARTS, MISREAD_STARTS
from app.storage.text_lines import read_lines
from models.errors import UserError
from models.geometry import Array

MAX_BYTES = 2 << 30
HEADER_WITHIN_LINES = 100
CHUNK_ROWS = 500
"""Rows are converted this many at a time, so that a long table is never held as text."""
SEPARATORS = ",;\t| "
COMMENT = "# "
CODE_FENCE = "```"
"""It comes along with a table that is copied from Markdown."""
EMPTY_CELL = " nan"
"""NumPy refuses an empty cell, so it is given this. No text can be mistaken for it, as plain lines have no space."""


class Columns(NamedTuple):
    """The columns that were asked for, by name. Each has an entry for every row."""

    lines: Array
    """Each row's line in the file, counted from 1, for messages."""
    numbers: dict[str, Array]
    """An empty cell is NaN."""
    texts: dict[str, list[str]]

    def stacked(self, *names: str) -> Array:
        """Some of the numeric columns side by side, (rows, names)."""
        return np.column_stack([self.numbers[name] for name in names])


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


class _Wanted(NamedTuple):
    numbers: Sequence[str]
    texts: Sequence[str]

    @property
    def names(self) -> list[str]:
        return [*self.numbers, *self.texts]


def read_columns(
    path: Path,
    numbers: Sequence[str],
    texts: Sequence[str] = (),
    optional: Collection[str] = (),
    cut_off: bool = False,
) -> Columns:
    """Read the columns named in `numbers` and `texts`.

    Those that are also `optional` may be absent, and are then empty. If the file was `cut_off` while it was being
    written, an unfinished last line is left out.
    """
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 2 GiB.")
    wanted = _Wanted(numbers, texts)
    with closing(read_lines(path, cut_off)) as lines:
        try:
            header = _find_header(lines, path, wanted.names, optional)
            return _join(list(_read_chunks(lines, path, header, wanted)), wanted)
        except csv.Error as error:
            raise UserError(f"The file {path} is not a CSV table ({error}).") from error


def has_columns(path: Path, names: Sequence[str]) -> bool:
    """Whether a file is a table with these columns. If it is not, `read_columns` can say why."""
    if not path.is_file():
        return False
    try:
        with closing(read_lines(path, cut_off=False)) as lines:
            _find_header(lines, path, names, optional=())
    except UserError, csv.Error:
        return False
    return True


def _find_header(lines: Iterator[str], path: Path, wanted: Sequence[str], optional: Collection[str]) -> _Header:
    """Read up to the first line that, under some separator, has every name that is not optional."""
    required = [name for name in wanted if name not in optional]
    fewest_missing = required
    for line_number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), start=1):
        uncommented = line.removeprefix(COMMENT)  # NumPy writes its header as a comment.
        for separator in SEPARATORS:
            cells = next(csv.reader([uncommented], delimiter=separator, skipinitialspace=True), [])
            names = plain_names(cells)
            missing = [name for name in required if name not in names]
            if not missing:
                _check_no_doubles(names, wanted, path)
                return _Header(line_number, separator, names)
            fewest_missing = min(fewest_missing, missing, key=len)
    lacking = "" if fewest_missing == required else f", and it lacks {', '.join(fewest_missing)}"
    raise UserError(f"The file {path} must be a CSV table with the columns {', '.join(required)}{lacking}.")


def _check_no_doubles(names: list[str], wanted: Sequence[str], path: Path) -> None:
    for name in wanted:
        if names.count(name) > 1:
            raise UserError(f"The file {path} has two columns named {name}.")


def plain_names(cells: Sequence[str]) -> list[str]:
    """Column names as we write them: "X (px)" becomes x_px."""
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _read_chunks(lines: Iterator[str], path: Path, header: _Header, wanted: _Wanted) -> Iterator[Columns]:
    """The rows with data. For as long as the lines are plain, as hours of gaze are, NumPy reads them."""
    while (chunk := list(islice(lines, CHUNK_ROWS))) and (columns := _load_plain(chunk, path, header, wanted)):
        yield columns
        header = header._replace(line=header.line + len(chunk))
    rest = _data_rows(chain(chunk, lines), path, header, wanted.names)
    for numbered_rows in batched(rest, CHUNK_ROWS, strict=False):
        line_numbers, rows = zip(*numbered_rows, strict=True)
        yield _convert(line_numbers, rows, path, header, wanted)


def _load_plain(lines: Sequence[str], path: Path, header: _Header, wanted: _Wanted) -> Columns | None:
    """The lines that follow `header.line`, or None if they or their numbers are not plain."""
    if header.separator == ";" or not _are_plain(lines, header):  # With semicolons, a point may mark thousands.
        return None
    present = [name for name in wanted.names if name in header.names]
    gap = 2 * header.separator
    filled = f"{header.separator}{EMPTY_CELL}{header.separator}"
    try:
        table = np.loadtxt(
            [line.replace(gap, filled).replace(gap, filled) if gap in line else line for line in lines],
            dtype=[(name, float if name in wanted.numbers else object) for name in present],
            comments=None,
            delimiter=header.separator,
            usecols=[header.names.index(name) for name in present],
            ndmin=1,
        )
    except ValueError:
        return None
    numbers = {name: table[name] if name in present else np.full(len(lines), np.nan) for name in wanted.numbers}
    if any(np.isinf(column).any() for column in numbers.values()):
        return None
    cells = {name: table[name].tolist() if name in present else [""] * len(lines) for name in wanted.texts}
    texts = {name: _parse_texts(column, path, empty=EMPTY_CELL) for name, column in cells.items()}
    return Columns(header.line + 1 + np.arange(len(lines)), numbers, texts)


def _are_plain(lines: Sequence[str], header: _Header) -> bool:
    """Whether each is a whole row that starts with a digit, and has no quotation mark, apostrophe or space."""
    text = "".join(lines)
    separators = set(map(str.count, lines, repeat(header.separator)))
    first_letters = "".join(map(itemgetter(0), lines))
    return (
        separators == {len(header.names) - 1} and first_letters.isdigit() and not any(sign in text for sign in "\"' ")
    )


def _data_rows(
    lines: Iterable[str], path: Path, header: _Header, wanted: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells of each row with data. Every row is as wide as the header."""
    width = len(header.names)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    line = header.line
    for cells in reader:
        first_line = line + 1
        line = header.line + reader.line_num
        if line > first_line and _swallows_rows(cells, header, wanted):
            raise UserError(f"Line {first_line} of {path} opens a quotation mark that takes in the rows after it.")
        starts_with_digit = bool(cells) and cells[0][:1].isdigit()  # Most rows do, and need no slower test.
        if not starts_with_digit and _holds_no_data(cells, header):
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise UserError(f"Line {line} of {path} has more cells than the header has names.")
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _swallows_rows(cells: list[str], header: _Header, wanted: Sequence[str]) -> bool:
    """Whether a note with a stray quotation mark runs on over lines that hold numbers side by side."""
    side_by_side = re.compile(rf"\d *{re.escape(header.separator)} *-?\d")
    notes = (cell for name, cell in zip(header.names, cells, strict=False) if name not in wanted)
    return any(side_by_side.search(later_line) for note in notes for later_line in note.splitlines()[1:])


def is_empty_or_comment(cells: Sequence[str]) -> bool:
    """Whether a row is one that every table passes over."""
    return not "".join(cells).strip() or cells[0].startswith((COMMENT, CODE_FENCE))


def _holds_no_data(cells: list[str], header: _Header) -> bool:
    return is_empty_or_comment(cells) or plain_names(cells) == header.names


def _convert(lines: Sequence[int], rows: Sequence[list[str]], path: Path, header: _Header, wanted: _Wanted) -> Columns:
    number_cells = {name: _cells_of(name, rows, header) for name in wanted.numbers}
    decimal_mark = find_decimal_mark(number_cells.values(), header.separator)
    return Columns(
        lines=np.array(lines),
        numbers={name: parse_numbers(cells, lines, decimal_mark, path) for name, cells in number_cells.items()},
        texts={name: _parse_texts(_cells_of(name, rows, header), path) for name in wanted.texts},
    )


def _join(chunks: Sequence[Columns], wanted: _Wanted) -> Columns:
    """One after another. There may be none."""
    return Columns(
        lines=np.concatenate([np.empty(0, int), *(chunk.lines for chunk in chunks)]),
        numbers={name: np.concatenate([[], *(chunk.numbers[name] for chunk in chunks)]) for name in wanted.numbers},
        texts={name: list(chain.from_iterable(chunk.texts[name] for chunk in chunks)) for name in wanted.texts},
    )


def _cells_of(name: str, rows: Sequence[list[str]], header: _Header) -> list[str]:
    """One column's cells. They are empty if the table has no such column."""
    if name not in header.names:
        return [""] * len(rows)
    return list(map(itemgetter(header.names.index(name)), rows))


def _parse_texts(cells: Sequence[str], path: Path, empty: str = "") -> list[str]:
    """Equal cells share one string, since a column of states repeats a few words for hours."""
    parsed = {cell: parse_text(cell, path) for cell in set(cells)} | {empty: ""}
    return list(map(parsed.__getitem__, cells))


def parse_text(cell: str, path: Path) -> str:
    """A cell as it was meant, without the apostrophe that keeps a spreadsheet from running it."""
    if "\N{REPLACEMENT CHARACTER}" in cell:
        raise UserError(f"The letters in “{cell[:40]}” in {path} cannot be read, so save the file as CSV UTF-8.")
    was_escaped = cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS + MISREAD_STARTS)
    return cell[1:] if was_escaped else cell.strip()
