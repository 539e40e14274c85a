"""A recording's known_looks.csv: each known look, its error, and the running accuracy."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.storage.journal import Journal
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


class LookLog:
    """The file, open for writing. It is made by the first look, so a recording that has none has no such file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._journal: Journal | None = None

    def append(self, lesson: Lesson, origin_ms: float) -> None:
        """Add a row for each of a lesson's looks, timed from `origin_ms`."""
        accuracy_deg = lesson.accuracy.deg if lesson.accuracy else math.nan
        rows = [
            (look.time_ms - origin_ms, look.kind, *look.target_px, *gaze_px, error.deg, belief, accuracy_deg)
            for look, _, gaze_px, error, belief in lesson.measured
        ]
        if not rows:
            return
        if self._journal is None:
            self._journal = Journal(self._path, encode_rows([LoggedLook._fields]))
        self._journal.append(encode_rows(rows, DECIMALS))

    def close(self) -> None:
        """Wait until the disk has every row."""
        if self._journal:
            self._journal.close()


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
