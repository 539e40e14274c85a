"""A study's areas.csv, which has a row for each corner of each area. Users may also write it in a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.analysis.areas import Area
from app.analysis.shapes import guess_shapes
from app.storage.names import comparable
from app.storage.paths import keep_copy_if_typed
from app.storage.table_reader import read_columns
from app.storage.table_writer import Cell, Table
from calibration.files import write_atomic
from models.errors import UserError

TEXT_COLUMNS = "stimulus", "area"
NUMBER_COLUMNS = "x_px", "y_px"
OPTIONAL_COLUMNS = "shape_number", "image_copy"
MAX_AREAS = 10_000


def read_areas(path: Path) -> list[Area]:
    """The areas in a file, in the order of their first rows. Raises `UserError` if any of them is unusable."""
    areas = _gather_corners(path)
    if areas and all(corners_px.max() <= 1 for area in areas for corners_px in area.shapes_px):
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
    keep_copy_if_typed(path, _encode(before))
    write_atomic(path, _encode(after))
    return [replace(area, source=path, were_shapes_guessed=False) for area in after]


def _gather_corners(path: Path) -> list[Area]:
    """An area's rows need not be together. Its names are spelt as in the first of them."""
    columns = read_columns(path, NUMBER_COLUMNS, TEXT_COLUMNS + OPTIONAL_COLUMNS, optional=OPTIONAL_COLUMNS)
    stimuli = columns.texts["stimulus"]
    names = columns.texts["area"]
    shape_numbers = columns.texts["shape_number"]
    image_copies = columns.texts["image_copy"]
    corners_px = columns.stacked(*NUMBER_COLUMNS)
    lacks_coordinate = np.isnan(corners_px).any(axis=1)

    rows_by_area = defaultdict(list)
    for row, line in enumerate(columns.lines):
        if not stimuli[row] or not names[row] or lacks_coordinate[row]:
            raise UserError(f"Line {line} of {path} lacks its stimulus, its area's name or a coordinate.")
        rows_by_area[comparable(stimuli[row]), comparable(names[row]), image_copies[row]].append(row)
    if len(rows_by_area) > MAX_AREAS:
        raise UserError(f"The file {path} has more areas than the limit of {MAX_AREAS:,}.")

    areas = []
    for rows in rows_by_area.values():
        rows_by_number = defaultdict(list)
        for row in rows:
            rows_by_number[shape_numbers[row]].append(row)
        is_numbered = any(rows_by_number)
        if is_numbered:
            shapes_px = [corners_px[own_rows] for own_rows in rows_by_number.values()]
        else:
            shapes_px = guess_shapes(corners_px[rows], np.array(rows))
        first = rows[0]
        were_shapes_guessed = len(shapes_px) > 1 and not is_numbered
        areas.append(Area(stimuli[first], names[first], shapes_px, image_copies[first], path, were_shapes_guessed))
    return areas


def _find_objection(area: Area, others: Sequence[Area]) -> str | None:
    """Why the area cannot join the others, as the end of a sentence about it."""
    flaw = area.find_flaw()
    if flaw:
        return flaw
    if not area.name:
        return "needs a name"
    if any(other.key == area.key for other in others):
        return "exists already"
    if len(others) >= MAX_AREAS:
        return f"would be one more than the limit of {MAX_AREAS:,}"
    return None


def _encode(areas: Iterable[Area]) -> bytes:
    rows: list[list[Cell]] = []
    for area in areas:
        for number, corners_px in enumerate(area.shapes_px, start=1):
            rows += [[area.stimulus, area.name, x, y, number, area.image_copy] for x, y in corners_px.round(1)]
    return Table(TEXT_COLUMNS + NUMBER_COLUMNS + OPTIONAL_COLUMNS, rows).encode()
