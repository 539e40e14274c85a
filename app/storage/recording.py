"""The files of a recording, and reading them back. docs/files.md describes them for users."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from app.sources.frame import Clock
from app.storage.event_log import LoggedEvent, read_events
from app.storage.table_reader import read_columns
from calibration.files import check_version, write_atomic
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError
from models.geometry import Array

VERSION = 2
MAX_INFO_BYTES = 64 << 20

GAZE_FILE = "gaze.csv"
EVENTS_FILE = "events.csv"
INFO_FILE = "recording.json"
STIMULI_FOLDER = "stimuli"

HEATMAP_TABLE_FILE = "heatmap.csv"
HEATMAP_PICTURE_FILE = "heatmap.png"
FIXATIONS_FILE = "fixations.csv"
BLINKS_FILE = "blinks.csv"
SUMMARY_FILES = HEATMAP_TABLE_FILE, HEATMAP_PICTURE_FILE, FIXATIONS_FILE, BLINKS_FILE
"""These follow from the samples, and so can always be made again."""


class RecordingInfo(BaseModel):
    """The content of recording.json: who and what was recorded, with which weights, and how accurately."""

    version: int = VERSION
    app_version: str
    started: datetime
    participant: str = ""
    simulated: bool
    camera: str
    clock: Clock
    frame_size: tuple[int, int]
    screen: Screen
    model_sha256: str
    device: str
    validation: Validation
    validation_after: Validation | None = None
    frames: int | None = None
    dropped_frames: int | None = None

    @property
    def is_cut_off(self) -> bool:
        """Whether the recording never finished, and so has no count of its frames. It may still be under way."""
        return self.frames is None

    def save(self, folder: Path) -> None:
        """Write it into a recording's folder."""
        write_atomic(folder / INFO_FILE, self.model_dump_json(indent=1).encode())


class Recording(NamedTuple):
    """A recording as read from disk. Each array has a row for each sample, in order of time."""

    folder: Path
    info: RecordingInfo
    times_ms: Array
    points_px: Array
    """(samples, 2): filtered, and NaN where there was no gaze."""
    raw_points_px: Array
    """(samples, 2): unfiltered, and NaN wherever the filtered points are."""
    blinking: Array
    events: list[LoggedEvent]


def find_recordings(folders: Iterable[Path]) -> list[Path]:
    """The recordings among `folders` and directly inside them. None is given twice."""
    by_real_path: dict[Path, Path] = {}
    for folder in folders:
        for recording in _recordings_at(folder):
            by_real_path[recording.resolve()] = recording
    return list(by_real_path.values())


def read_recording(folder: Path) -> Recording:
    """Read a recording of any format version. Raises `UserError` if it is missing, damaged or too new."""
    info = _read_info(folder)
    columns = read_columns(
        folder / GAZE_FILE,
        numbers=("time_ms", "x_px", "y_px", "raw_x_px", "raw_y_px"),
        texts=("state",),
        optional=("raw_x_px", "raw_y_px", "state"),
        cut_off=info.is_cut_off,
    )
    times_ms = columns.numbers["time_ms"]
    if np.isnan(times_ms).any():
        raise UserError(f"The file {folder / GAZE_FILE} has a row with no time_ms.")

    points_px = columns.stacked("x_px", "y_px")
    points_px[np.isnan(points_px).any(axis=1)] = np.nan
    raw_points_px = columns.stacked("raw_x_px", "raw_y_px")
    lacks_either = np.isnan(raw_points_px) | np.isnan(points_px)
    raw_points_px = np.where(lacks_either, points_px, raw_points_px)
    blinking = np.array([state.lower() == "blink" for state in columns.texts["state"]], bool)

    events_path = folder / EVENTS_FILE
    events = read_events(events_path, info.is_cut_off) if events_path.exists() else []
    order = times_ms.argsort(kind="stable")
    return Recording(folder, info, times_ms[order], points_px[order], raw_points_px[order], blinking[order], events)


def _recordings_at(folder: Path) -> list[Path]:
    """A folder that holds none is given back itself, so that reading it says what is missing."""
    if (folder / INFO_FILE).exists():
        return [folder]
    inside = [path.parent for path in sorted(folder.glob(f"*/{INFO_FILE}"))]
    return inside or [folder]


def _read_info(folder: Path) -> RecordingInfo:
    path = folder / INFO_FILE
    if not path.is_file():
        raise UserError(f"There is no recording at {folder}: {INFO_FILE} is missing.")
    if path.stat().st_size > MAX_INFO_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 64 MiB.")
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        check_version(text, VERSION, path)
        return RecordingInfo.model_validate_json(text)
    except ValidationError as error:
        raise UserError(f"The file {path} is damaged.") from error
