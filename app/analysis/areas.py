"""Areas of interest, and the file that keeps them."""

import unicodedata
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from app.analysis.viewings import Viewing
from app.storage.names import TIME_IN_NAMES
from app.storage.table_reader import read_columns
from app.storage.table_writer import Table
from app.study.stimulus import Stimulus
from calibration.files import write_atomic
from models.errors import UserError
from models.geometry import Array

AREAS_FILE = "areas.csv"
COLUMNS = "stimulus", "area", "x_px", "y_px"
MAX_CORNERS = 1000
MAX_AREAS = 10_000


class Area(NamedTuple):
    stimulus: str
    name: str
    corners_px: Array
    """A polygon's, in order, or two opposite corners of a rectangle."""

    @property
    def outline_px(self) -> Array:
        if len(self.corners_px) > 2:
            return self.corners_px
        (left, top), (right, bottom) = self.corners_px.min(axis=0), self.corners_px.max(axis=0)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    @property
    def flaw(self) -> str:
        """Why this is not a shape, if it is not."""
        if not 2 <= len(self.corners_px) <= MAX_CORNERS:
            return f"needs 2 corners for a rectangle, or 3 to {MAX_CORNERS} for a polygon"
        starts = self.outline_px
        edges, offsets = np.roll(starts, -1, axis=0) - starts, starts[:, None] - starts
        sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
        straddles = sides * np.roll(sides, -1, axis=0) < -1e-6
        if (straddles & straddles.T).any():
            return "has edges that cross, so give its corners in order round it"
        return "" if np.abs(sides).max() > 1e-6 else "has no width or no height"

    def is_on(self, stimulus: Stimulus) -> bool:
        """Letter case and the file's suffix need not be typed."""
        return _plain(self.stimulus) in (_plain(stimulus.name), _plain(stimulus.name.rsplit(".", 1)[0]))

    def contains(self, points_px: Array) -> np.ndarray:
        """By the even-odd rule, so a point on an edge between two areas is in just one."""
        (x0, y0), (x1, y1) = self.outline_px.T, np.roll(self.outline_px, -1, axis=0).T
        x, y = points_px[:, :1], points_px[:, 1:]
        crosses = ((y0 <= y) != (y1 <= y)) & (((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) * np.sign(y1 - y0) < 0)
        return crosses.sum(axis=1) % 2 == 1

    def is_resolved_by(self, viewing: Viewing) -> bool:
        """Whether a look at its middle would land inside it, given that viewing's accuracy."""
        narrowest_deg = min(cv2.minAreaRect((self.outline_px / viewing.pixels_per_degree).astype(np.float32))[1])
        return narrowest_deg >= 2 * viewing.accuracy_deg


def areas_beside(recording: Path) -> Path:
    return recording.resolve().parent / AREAS_FILE


def read_areas(path: Path) -> list[Area]:
    columns = read_columns(path, numbers=("x_px", "y_px"), texts=("stimulus", "area"))
    corners_px = columns.stacked("x_px", "y_px")
    found: dict[tuple[str, str], tuple[str, str, list[Array]]] = {}
    for line, corner_px, stimulus, name in zip(columns.lines, corners_px, *columns.texts.values(), strict=True):
        if not (stimulus and name) or np.isnan(corner_px).any():
            raise UserError(f"Line {line} of {path} lacks its stimulus, its area's name or a coordinate.")
        found.setdefault((_plain(stimulus), _plain(name)), (stimulus, name, []))[2].append(corner_px)
    if len(found) > MAX_AREAS:
        raise UserError(f"The file {path} has more areas than the limit of {MAX_AREAS:,}.")
    if len(corners_px) and corners_px.max() <= 1:
        raise UserError(f"The corners in {path} all lie between 0 and 1, but they must be in the image's pixels.")
    areas = [Area(stimulus, name, np.array(corners)) for stimulus, name, corners in found.values()]
    for area in areas:
        if flaw := area.flaw:
            raise UserError(f"The area “{area.name}” of “{area.stimulus}” in {path} {flaw}.")
    return areas


def change_areas(path: Path, remove: Area | None, add: Area | None) -> list[Area]:
    """Edits the file as it is now, since a spreadsheet or a second window may have changed it."""
    before = read_areas(path) if path.exists() else []
    areas = [area for area in before if not _same(area, remove)]
    if add:
        if flaw := add.flaw or "needs a name" * (not add.name) or "exists already" * any(_same(a, add) for a in areas):
            raise UserError(f"The area “{add.name}” {flaw}.")
        areas.append(add)
    if path.exists() and (typed := path.read_bytes()) != _encode(before):  # It may hold notes that are not read.
        write_atomic(path.with_stem(f"{path.stem} until {datetime.now():{TIME_IN_NAMES}}"), typed)
    write_atomic(path, _encode(areas))
    return areas


def _encode(areas: Iterable[Area]) -> bytes:
    rows = [(area.stimulus, area.name, x, y) for area in areas for x, y in area.corners_px.round(1)]
    return Table(COLUMNS, rows).encode()


def _same(area: Area, other: Area | None) -> bool:
    return other is not None and list(map(_plain, area[:2])) == list(map(_plain, other[:2]))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
