"""Small tables that people type, as CSV or as an Excel workbook, with any columns of their own.

`table_reader.py` is for long tables of numbers. Here every cell stays text, and no column is dropped.
"""

import csv
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from app.storage.paths import keep_copy_if_typed
from app.storage.table_reader import HEADER_WITHIN_LINES, is_empty_or_comment, parse_text, plain_names
from app.storage.table_writer import encode_rows
from app.storage.text_lines import read_lines
from calibration.files import write_atomic
from models.errors import UserError

WORKBOOK_SUFFIX = ".xlsx"
SEPARATORS = ",;\t|"
MAX_BYTES = 32 << 20
MAX_ROWS = 10_000
MAX_COLUMNS = 200
MAX_WORKBOOK_ROWS = 1 << 20
"""As many as Excel has. Formatting can leave any of them in the file, empty."""

Row = Mapping[str, str]
"""The cells that are not empty, by their columns."""


class Sheet(NamedTuple):
    """A table of text."""

    columns: Sequence[str]
    rows: Sequence[Row]

    def encode(self) -> bytes:
        """The content of a CSV file. It begins with the mark without which Excel would misread accents."""
        cells = [[row.get(column, "") for column in self.columns] for row in self.rows]
        return "\N{BYTE ORDER MARK}".encode() + encode_rows([self.columns, *cells], keeps_line_breaks=True)

    def with_column(self, name: str) -> Sheet:
        """The same with one more column. Raises `UserError` if it has one of that name."""
        (plain_name,) = plain_names([name])
        if not plain_name or plain_name in plain_names(self.columns):
            raise UserError(f"A new column needs a name of its own, and “{name}” is not one.")
        return Sheet([*self.columns, name], self.rows)

    def with_cells(self, rows: Sequence[int], column: str, text: str) -> Sheet:
        """The same with one text in a column of some rows."""
        changed = list(self.rows)
        for row in rows:
            cells = {**changed[row], column: text.strip()}
            changed[row] = {name: cell for name, cell in cells.items() if cell}
        return Sheet(self.columns, changed)

    def with_rows_moved(self, rows: Sequence[int], step: int) -> Sheet:
        """The same with some rows, which are in order, one place up (-1) or down (1)."""
        changed = list(self.rows)
        for row in rows if step < 0 else reversed(rows):
            changed.insert(row + step, changed.pop(row))
        return Sheet(self.columns, changed)

    def without_rows(self, rows: Sequence[int]) -> Sheet:
        """The same without some of its rows."""
        removed = set(rows)
        return Sheet(self.columns, [row for index, row in enumerate(self.rows) if index not in removed])


class NoKnownColumn(UserError):
    """A table is not of the kind that was expected."""


class _Header(NamedTuple):
    known_count: int
    position: int
    """Among the table's rows, from 0."""
    columns: list[str]


def read_sheet(path: Path, known: Sequence[str], synonyms: Mapping[str, str]) -> Sheet:
    """Read a table that has at least one of the `known` columns. Raises `UserError` if it cannot be understood.

    The result has all the known columns, however the file spells them, and then the file's others.
    """
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 32 MiB.")
    spellings = {name: name for name in known} | dict(synonyms)
    is_workbook = path.suffix.lower() == WORKBOOK_SUFFIX
    table = _read_workbook(path) if is_workbook else _read_csv(path, spellings)
    header = _find_header(table, spellings)
    if not header.known_count:
        raise NoKnownColumn(f"The file {path} needs a row that names its columns, such as {' and '.join(known[:2])}.")
    named = [parse_text(name, path) for name in header.columns if name]
    _check_columns(named, path)
    rows = list(islice(_data_rows(table, header, spellings, path), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise UserError(f"The file {path} has more rows than the limit of {MAX_ROWS:,}.")
    return Sheet([*known, *(name for name in named if name not in known)], rows)


def write_sheet(path: Path, sheet: Sheet, as_read: Sheet) -> None:
    """Replace the CSV file that gave `as_read`. If that was typed, it may hold notes, so a dated copy is kept."""
    keep_copy_if_typed(path, as_read.encode())
    write_atomic(path, sheet.encode())


def _read_csv(path: Path, spellings: Mapping[str, str]) -> list[list[str]]:
    """The cells of each row, under the separator that gives the most known columns."""
    lines = list(read_lines(path, cut_off=False))

    def count_known(separator: str) -> int:
        with suppress(csv.Error):
            top = [next(csv.reader([line], delimiter=separator), []) for line in lines[:HEADER_WITHIN_LINES]]
            return _find_header(top, spellings).known_count
        return 0

    reader = csv.reader(lines, delimiter=max(SEPARATORS, key=count_known), skipinitialspace=True)
    try:
        table = list(reader)
    except csv.Error as error:
        raise UserError(f"Line {reader.line_num} of {path} cannot be read as CSV ({error}).") from error
    _check_quotes_close(lines, reader.dialect.delimiter, len(table), path)
    return table


def _check_quotes_close(lines: list[str], separator: str, row_count: int, path: Path) -> None:
    """An open quotation mark takes in every later line, and so would take in one that is added at the end."""
    with_one_more = csv.reader([*lines, "end"], delimiter=separator, skipinitialspace=True)
    if sum(1 for _ in with_one_more) == row_count:
        raise UserError(f"Row {row_count} of {path} opens a quotation mark that takes in the rows after it.")


def _read_workbook(path: Path) -> list[list[str]]:
    """The cells of each row of the first sheet. A formula gives the value that was last worked out."""
    import openpyxl  # It is slow to import, and most studies have no workbook.

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_BYTES:
                raise UserError(f"The file {path} is larger than the limit of 128 MiB when it is unpacked.")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheet = workbook.worksheets[0]
            sheet.reset_dimensions()  # Some programs state a wrong size.
            rows = islice(sheet.iter_rows(values_only=True), MAX_WORKBOOK_ROWS)
            return [["" if value is None else str(value) for value in row[: MAX_COLUMNS + 1]] for row in rows]
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError, TypeError) as error:
        raise UserError(f"The file {path} is damaged, or is not an Excel workbook.") from error


def _find_header(table: Sequence[Sequence[str]], spellings: Mapping[str, str]) -> _Header:
    """The row near the top that names the most known columns. Any above it are a title."""
    best = _Header(known_count=0, position=0, columns=[])
    for position, cells in enumerate(table[:HEADER_WITHIN_LINES]):
        columns = _as_columns(cells, spellings)
        known_count = len(set(columns) & set(spellings.values()))
        if known_count > best.known_count:
            best = _Header(known_count, position, columns)
    return best


def _as_columns(cells: Sequence[str], spellings: Mapping[str, str]) -> list[str]:
    return [spellings.get(name, cell.strip()) for name, cell in zip(plain_names(cells), cells, strict=True)]


def _check_columns(columns: Sequence[str], path: Path) -> None:
    if len(columns) > MAX_COLUMNS:
        raise UserError(f"The file {path} has more columns than the limit of {MAX_COLUMNS}.")
    for name in columns:
        if columns.count(name) > 1:
            raise UserError(f"The file {path} has two columns that mean {name}.")


def _data_rows(table: list[list[str]], header: _Header, spellings: Mapping[str, str], path: Path) -> Iterator[Row]:
    """A first column with no name is left out, since R and pandas number their rows there."""
    columns = [parse_text(name, path) for name in header.columns]
    for number, cells in enumerate(table[header.position + 1 :], start=header.position + 2):
        if is_empty_or_comment(cells) or _as_columns(cells, spellings) == header.columns:
            continue
        row = {}
        for index, cell in enumerate(cells):
            column = columns[index] if index < len(columns) else ""
            text = parse_text(cell, path).replace("\r\n", "\n")
            if text and column:
                row[column] = text
            elif text and index > 0:
                raise UserError(f"Row {number} of {path} has “{text[:40]}” in a column with no name.")
        if row:
            yield row
