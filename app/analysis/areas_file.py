"""A study's areas.csv, which has a row for each corner of each area. Users may also write it in a spreadsheet."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.analysis.areas import Area, KeyFrame
from app.analysis.shapes import guess_shapes
from app.storage.names import comparable
from app.storage.paths import keep_copy_if_typed
from app.storage.table_reader import read_columns
from app.storage.table_writer import Cell, Table
from calibration.files import write_atomic
from models.errors import UserError
from models.geometry import Array

TEXT_COLUMNS = "stimulus", "area"
NUMBER_COLUMNS = "x_px", "y_px"
OPTIONAL_COLUMNS = "shape_number", "image_copy"
GROUP_COLUMN = "group"
KEY_FRAME_COLUMN = "key_frame_ms"
"""These two are written only if some area needs them."""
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


def change_areas(path: Path, remove: Sequence[Area] = (), add: Sequence[Area] = ()) -> list[Area]:
    """Remove areas from a file, add some, or both. Gives the areas that it then holds, or raises `UserError`.

    Those that are added take the places of those that are removed. The file is read afresh, since a spreadsheet or a
    second window may have changed it.
    """
    before = read_areas(path) if path.exists() else []
    removed = {area.key for area in remove}
    taken = {area.key for area in before} - removed
    for area in add:
        objection = _find_objection(area, taken)
        if objection:
            raise UserError(f"The area “{area.name}” {objection}.")
        taken.add(area.key)

    waiting = iter(add)
    in_old_places = [next(waiting, None) if area.key in removed else area for area in before]
    after = [*filter(None, in_old_places), *waiting]
    keep_copy_if_typed(path, _encode(before))
    write_atomic(path, _encode(after))
    return [replace(area, source=path, were_shapes_guessed=False) for area in after]


def _gather_corners(path: Path) -> list[Area]:
    """An area's rows need not be together. Its names are spelt as in the first of them."""
    columns = read_columns(
        path,
        numbers=(*NUMBER_COLUMNS, KEY_FRAME_COLUMN),
        texts=(*TEXT_COLUMNS, *OPTIONAL_COLUMNS, GROUP_COLUMN),
        optional=(*OPTIONAL_COLUMNS, GROUP_COLUMN, KEY_FRAME_COLUMN),
    )
    stimuli = columns.texts["stimulus"]
    names = columns.texts["area"]
    shape_numbers = columns.texts["shape_number"]
    image_copies = columns.texts["image_copy"]
    groups = columns.texts[GROUP_COLUMN]
    times_ms = columns.numbers[KEY_FRAME_COLUMN].tolist()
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
        first = rows[0]
        untimed = [row for row in rows if math.isnan(times_ms[row])]
        if 0 < len(untimed) < len(rows):
            line = columns.lines[untimed[0]]
            raise UserError(f"Line {line} of {path} lacks the {KEY_FRAME_COLUMN} that others of its area have.")
        rows_by_time = {0.0: rows} if untimed else _group_rows(rows, times_ms)
        places = [KeyFrame(time_ms, _shapes(own, corners_px, shape_numbers)) for time_ms, own in rows_by_time.items()]
        shapes_px = places[0].shapes_px
        area = Area(
            stimuli[first],
            names[first],
            shapes_px,
            image_copies[first],
            source=path,
            were_shapes_guessed=len(shapes_px) > 1 and not any(shape_numbers[row] for row in rows),
            group=next((groups[row] for row in rows if groups[row]), ""),
        )
        areas.append(area if untimed else area.with_key_frames(places))
    return areas


def _group_rows[Value](rows: Iterable[int], column: Sequence[Value]) -> dict[Value, list[int]]:
    by_value = defaultdict(list)
    for row in rows:
        by_value[column[row]].append(row)
    return by_value


def _shapes(rows: list[int], corners_px: Array, shape_numbers: Sequence[str]) -> list[Array]:
    rows_by_number = _group_rows(rows, shape_numbers)
    if any(rows_by_number):
        return [corners_px[own_rows] for own_rows in rows_by_number.values()]
    return guess_shapes(corners_px[rows], np.array(rows))


def _find_objection(area: Area, taken: Collection[tuple[str, str, str]]) -> str | None:
    """Why the area cannot join those whose keys are `taken`, as the end of a sentence about it."""
    flaw = area.find_flaw()
    if flaw:
        return flaw
    if not area.name:
        return "needs a name"
    if area.key in taken:
        return "exists already"
    if len(taken) >= MAX_AREAS:
        return f"would be one more than the limit of {MAX_AREAS:,}"
    return None


def _encode(areas: Sequence[Area]) -> bytes:
    has_further_columns = any(area.group or area.key_frames for area in areas)
    header = [*TEXT_COLUMNS, *NUMBER_COLUMNS, *OPTIONAL_COLUMNS]
    if has_further_columns:
        header += [GROUP_COLUMN, KEY_FRAME_COLUMN]
    rows: list[list[Cell]] = []
    for area in areas:
        for time_ms, shapes_px in area.key_frames or [KeyFrame(math.nan, area.shapes_px)]:
            further_cells: list[Cell] = [area.group, time_ms] if has_further_columns else []
            for number, corners_px in enumerate(shapes_px, start=1):
                for x_px, y_px in corners_px.round(1).tolist():
                    rows.append([area.stimulus, area.name, x_px, y_px, number, area.image_copy, *further_cells])
    return Table(header, rows).encode()
