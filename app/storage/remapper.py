"""Maps a recording again when it ends, with its later known looks as well as its earlier ones."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from app.tracking.handover import share_left
from app.tracking.smoothing import smooth_all
from calibration.files import replacing
from calibration.learning.hindsight import fit_stretches
from calibration.learning.learner import Learner, Lesson
from calibration.mapping.mapper import GazeMapper
from calibration.mapping.traits import TRAIT_COUNT
from models.geometry import Array

FRAME = np.dtype([("row", np.int64), ("time_ms", float), ("repeated", bool), ("traits", np.float32, TRAIT_COUNT)])
CHUNK_FRAMES = 2000
POINT_CELLS = slice(2, 4)
RAW_POINT_CELLS = slice(4, 6)
"""Where these are in a row of gaze.csv."""


class Remapper:
    """Keeps each frame's traits, which hold no picture.

    They go to a file with no name, so that memory stays flat, and the system deletes it however the program ends.
    """

    def __init__(self, folder: Path, learner: Learner, are_stills: bool) -> None:
        """The recording starts with all that `learner` knows now. Stills are never filtered."""
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        self._mapper = learner.mapper
        self._looks = learner.examples
        self._are_stills = are_stills
        self.has_new_looks = False

    def add_frame(self, row: int, time_ms: float, traits: Array, repeated: bool) -> None:
        """Keep the frame of one row of gaze.csv, counted from 0."""
        self._file.write(np.array((row, time_ms, repeated, traits), FRAME).tobytes())

    def add_lesson(self, lesson: Lesson) -> None:
        """Keep its looks."""
        self._looks += [each.example for each in lesson.measured]
        self.has_new_looks |= bool(lesson.measured)

    def rewrite(self, path: Path) -> None:
        """Put new points into the rows of a gaze.csv. Whatever happens, it holds either the old ones or the new."""
        self._file.flush()
        count = self._file.tell() // FRAME.itemsize
        if count == 0:
            return
        rows, times_ms, repeated = (self._read_field(name, count) for name in ("row", "time_ms", "repeated"))
        raw_points_px = self._map(times_ms)
        points_px = raw_points_px
        if not self._are_stills:
            # A repeated frame is no new measurement, and takes the point of the one that it repeats.
            points_px = smooth_all(times_ms[~repeated], raw_points_px[~repeated])[np.cumsum(~repeated) - 1]
            raw_points_px = raw_points_px[~repeated][np.cumsum(~repeated) - 1]
        with replacing(path) as new_file:
            new_file.writelines(_with_points(path, rows, points_px, raw_points_px))

    def close(self) -> None:
        """Delete what was kept."""
        with suppress(OSError):  # A full disk refuses the last of the frames, which are no longer wanted.
            self._file.close()

    def _map(self, times_ms: Array) -> Array:
        """Every frame's raw point (frames, 2)."""
        points_px = np.empty((len(times_ms), 2))
        looks = sorted(self._looks, key=lambda look: look.time_ms)
        before: GazeMapper | None = None
        for frames, mapper in fit_stretches(self._mapper, looks, times_ms):
            points_px[frames] = np.vstack([_map_frames(mapper, chunk) for chunk in self._read(frames)])
            if before and not self._are_stills:
                (first,) = self._read(slice(frames.start, frames.start + 1))
                difference_px = _map_frames(before, first) - points_px[frames.start]
                points_px[frames] += share_left(times_ms[frames] - times_ms[frames.start])[:, None] * difference_px
            before = mapper
        return points_px

    def _read_field(self, name: str, count: int) -> Array:
        return np.concatenate([chunk[name].copy() for chunk in self._read(slice(0, count))])

    def _read(self, frames: slice) -> Iterator[Array]:
        """Some consecutive `FRAME`s, a chunk at a time."""
        for start in range(frames.start, frames.stop, CHUNK_FRAMES):
            self._file.seek(start * FRAME.itemsize)
            count = min(CHUNK_FRAMES, frames.stop - start)
            yield np.frombuffer(self._file.read(count * FRAME.itemsize), FRAME)


def _map_frames(mapper: GazeMapper, frames: Array) -> Array:
    return mapper.map_traits(frames["traits"].astype(float), frames["time_ms"])


def _with_points(path: Path, rows: Array, points_px: Array, raw_points_px: Array) -> Iterator[bytes]:
    """The lines of a gaze.csv, with new points in these rows. A row that had only a raw point still has only that."""
    frame = 0
    with path.open("rb") as lines:
        yield next(lines)
        for row, line in enumerate(lines):
            if frame < len(rows) and row == rows[frame]:
                cells = line.split(b",", RAW_POINT_CELLS.stop)
                cells[RAW_POINT_CELLS] = _cells(raw_points_px[frame])
                if any(cells[POINT_CELLS]):
                    cells[POINT_CELLS] = _cells(points_px[frame])
                line = b",".join(cells)
                frame += 1
            yield line


def _cells(point_px: Array) -> list[bytes]:
    return [b"%.1f" % value for value in point_px.tolist()]
