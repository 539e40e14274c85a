"""A study's areas.csv, which has a row for each corner of each area. Users may also write it in a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import numpy as np

from app.analysis.areas import Area, comparable
from app.storage.names import TIME_IN_NAMES
from app.storage.table_reader import read_columns
from app.storage.table_writer import Table
from calibration.files import write_atomic
from models.errors import UserError

AREAS_FILE = "areas.csv"
TEXT_COLUMNS = "stimulus", "area"
NUMBER_COLUMNS = "x_px", "y_px"
MAX_AREAS = 10_000


def areas_beside(recording: Path) -> Path:
    """Where the areas for a recording's folder are kept: in its study's folder, which holds it."""
    return recording.resolve().parent / AREAS_FILE


def read_areas(path: Path) -> list[Area]:
    """The areas in a file, in the order of their first rows. Raises `UserError` if any of them is unusable."""
    areas = _gather_corners(path)
    if len(areas) > MAX_AREAS:
        raise UserError(f"The file {path} has more areas than the limit of {MAX_AREAS:,}.")
    if areas and all(area.corners_px.max() <= 1 for area in areas):
        raise UserError(f"The corners in {path} all lie between 0 and 1, but they must be in the image's pixels.")
    for area in areas:
        flaw = area.find_flaw()
        if flaw:
            raise UserError(f"The area “{area.name}” of “{area.stimulus}” in {path} {flaw}.")
    return areas


def change_areas(path: Path, remove: Area | None, add: Area | None) -> list[Area]:
    """Remove an area from a file, add one, or both. Gives the areas that it then holds, or raises `UserError`.

    The file is read afresh, since a spreadsheet or a second window may have changed it.
    """
    before = read_areas(path) if path.exists() else []
    after = [area for area in before if remove is None or area.key != remove.key]
    if add:
        objection = _find_objection(add, after)
        if objection:
            raise UserError(f"The area “{add.name}” {objection}.")
        after.append(add)
    if path.exists():
        _keep_copy_if_typed(path, before)
    write_atomic(path, _encode(after))
    return after


def _gather_corners(path: Path) -> list[Area]:
    """An area's rows need not be together. Its names are spelt as in the first of them."""
    columns = read_columns(path, NUMBER_COLUMNS, TEXT_COLUMNS)
    stimuli = columns.texts["stimulus"]
    names = columns.texts["area"]
    corners_px = columns.stacked(*NUMBER_COLUMNS)
    lacks_coordinate = np.isnan(corners_px).any(axis=1)

    rows_by_area = defaultdict(list)
    for row, line in enumerate(columns.lines):
        if not stimuli[row] or not names[row] or lacks_coordinate[row]:
            raise UserError(f"Line {line} of {path} lacks its stimulus, its area's name or a coordinate.")
        rows_by_area[comparable(stimuli[row]), comparable(names[row])].append(row)
    return [Area(stimuli[rows[0]], names[rows[0]], corners_px[rows]) for rows in rows_by_area.values()]


def _find_objection(area: Area, others: Iterable[Area]) -> str | None:
    """Why the area cannot join the others, as the end of a sentence about it."""
    flaw = area.find_flaw()
    if flaw:
        return flaw
    if not area.name:
        return "needs a name"
    if any(other.key == area.key for other in others):
        return "exists already"
    return None


def _keep_copy_if_typed(path: Path, areas: Iterable[Area]) -> None:
    """A file that is not as we would write its areas was typed, and may hold notes that rewriting it would lose."""
    content = path.read_bytes()
    if content != _encode(areas):
        write_atomic(path.with_stem(f"{path.stem} until {datetime.now():{TIME_IN_NAMES}}"), content)


def _encode(areas: Iterable[Area]) -> bytes:
    rows = [(area.stimulus, area.name, x, y) for area in areas for x, y in area.corners_px.round(1)]
    return Table(TEXT_COLUMNS + NUMBER_COLUMNS, rows).encode()
