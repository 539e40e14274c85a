"""The three kinds of file in a BIDS dataset: JSON, tables, and compressed tables."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterable, Sequence

from app.export.exporter import File
from app.storage.table_writer import Cell, could_be_formula, format_cell

TASK = "viewing"
"""The one task, which every run's files have in their names and sidecars."""
MISSING = "n/a"
GZIP_LEVEL = 6
ABOUT_FORMULAS = "Text that a spreadsheet would run as a formula has an apostrophe before it."
_SIGNED_WORDS = re.compile(r"[+@-][\w .,]*")
"""Text such as "-left" has no operator or function call, so it can do no harm in a spreadsheet."""
_CONTROLS = re.compile(r"[\x00-\x1f]")


def json_file(stem: str, content: object) -> File:
    """A description, or a table's sidecar."""
    return File(f"{stem}.json", json.dumps(content, indent=1).encode())


def table_file(stem: str, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> File:
    """A table with the names of its columns in its first row."""
    return File(f"{stem}.tsv", _encode([header, *rows]))


def compressed_table_file(stem: str, rows: Iterable[Iterable[Cell]]) -> File:
    """It has no header, since its sidecar names the columns, and no date, so that exporting again gives the same."""
    return File(f"{stem}.tsv.gz", gzip.compress(_encode(rows), GZIP_LEVEL, mtime=0))


def _encode(rows: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_encode_cell(cell) or MISSING for cell in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def _encode_cell(cell: Cell) -> str:
    """Programs read a dataset as it is, so text is changed only if a spreadsheet would compute with it."""
    if not isinstance(cell, str):
        return format_cell(cell)
    text = _CONTROLS.sub(" ", cell).strip()
    needs_apostrophe = could_be_formula(text) and not _SIGNED_WORDS.fullmatch(text)
    return f"'{text}" if needs_apostrophe else text
