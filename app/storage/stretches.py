"""A recording's stretches.csv: the parts of it that a researcher has marked and named."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from app.storage.paths import keep_copy_if_typed
from app.storage.table_reader import read_columns
from app.storage.table_writer import Table
from calibration.files import write_atomic
from models.errors import UserError

MAX_STRETCHES = 10_000


class Stretch(NamedTuple):
    """A row of the file. Its times count from the start of the recording, as those in gaze.csv do."""

    name: str
    start_ms: float
    end_ms: float


def read_stretches(path: Path) -> tuple[Stretch, ...]:
    """The stretches in a file, if there is one. Raises `UserError` if any of them is unusable."""
    if not path.exists():
        return ()
    columns = read_columns(path, numbers=("start_ms", "end_ms"), texts=("name",))
    if len(columns.lines) > MAX_STRETCHES:
        raise UserError(f"The file {path} has more stretches than the limit of {MAX_STRETCHES:,}.")
    times_ms = columns.stacked("start_ms", "end_ms").tolist()
    stretches = tuple(Stretch(name, *own_ms) for name, own_ms in zip(columns.texts["name"], times_ms, strict=True))
    for line, stretch in zip(columns.lines, stretches, strict=True):
        if not (stretch.name and 0 <= stretch.start_ms < stretch.end_ms):
            raise UserError(f"Line {line} of {path} needs a name, a start_ms from 0 on, and a later end_ms.")
    return stretches


def save_stretches(path: Path, stretches: Iterable[Stretch]) -> None:
    """Replace the file. One that was typed is first kept beside it."""
    keep_copy_if_typed(path, _encode(read_stretches(path)))
    write_atomic(path, _encode(stretches))


def _encode(stretches: Iterable[Stretch]) -> bytes:
    return Table(Stretch._fields, list(stretches)).encode()
