"""A recording's known_looks.csv: each known look, its error, and the running accuracy."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.storage.table_reader import read_columns
from app.storage.table_writer import encode_rows

if TYPE_CHECKING:
    from calibration.learning.learner import Lesson


class LoggedLook(NamedTuple):
    """A row of the file, which docs/files.md describes."""

    time_ms: float
    kind: str
    x_px: float
    y_px: float
    gaze_x_px: float
    gaze_y_px: float
    error_deg: float
    belief: float
    accuracy_deg: float
    """NaN until there have been enough looks."""


DECIMALS = 2, None, 1, 1, 1, 1, 2, 2, 2
NUMBER_COLUMNS = [name for name in LoggedLook._fields if name != "kind"]


def append_lesson(path: Path, lesson: Lesson, origin_ms: float) -> None:
    """Add a row for each of a lesson's looks, timed from `origin_ms`. The first lesson makes the file."""
    accuracy_deg = lesson.accuracy.deg if lesson.accuracy else math.nan
    rows = [
        (look.time_ms - origin_ms, look.kind, *look.target_px, *gaze_px, error.deg, belief, accuracy_deg)
        for look, _, gaze_px, error, belief in lesson.measured
    ]
    if not rows:
        return
    with path.open("ab") as file:
        header = encode_rows([LoggedLook._fields]) if file.tell() == 0 else b""
        file.write(header + encode_rows(rows, DECIMALS))


def read_looks(path: Path) -> list[LoggedLook]:
    """The looks in order of time. A last line that a crash has torn is left out."""
    if path.stat().st_size == 0:
        return []
    columns = read_columns(path, NUMBER_COLUMNS, texts=["kind"], cut_off=True)
    looks = [
        LoggedLook(kind=kind, **{name: float(values[row]) for name, values in columns.numbers.items()})
        for row, kind in enumerate(columns.texts["kind"])
    ]
    return sorted((look for look in looks if math.isfinite(look.time_ms)), key=lambda look: look.time_ms)
