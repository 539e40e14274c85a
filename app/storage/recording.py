"""The files of a recording, and reading them back. docs/files.md describes them for users."""

import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from app.storage.tables import read_columns
from calibration.files import check_version, write_atomic
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError
from models.geometry import Array

VERSION = 2
GAZE_FILE, EVENTS_FILE, INFO_FILE, STIMULI_FOLDER = "gaze.csv", "events.csv", "recording.json", "stimuli"
MAX_INFO_BYTES = 64 << 20
GAP_MS, GAP_INTERVALS = 250.0, 3.0
"""An interval longer than both is a gap in the data, not a long look."""
LONE_SAMPLE_MS = 1000 / 30
Clock = Literal["capture", "video", "nominal"]


class RecordingInfo(BaseModel):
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
    """This and `dropped_frames` are None in a recording that was cut off."""
    dropped_frames: int | None = None

    def save(self, folder: Path) -> None:
        write_atomic(folder / INFO_FILE, self.model_dump_json(indent=1).encode())


class Event(NamedTuple):
    """A row of events.csv."""

    time_ms: float
    event: str
    x_px: float = np.nan
    y_px: float = np.nan
    width_px: float = np.nan
    height_px: float = np.nan
    image_width_px: float = np.nan
    image_height_px: float = np.nan
    file: str = ""
    label: str = ""


class Recording(NamedTuple):
    folder: Path
    info: RecordingInfo
    times_ms: Array
    points_px: Array
    """Filtered, and NaN where there was no gaze."""
    raw_points_px: Array
    """NaN wherever the filtered points are."""
    blinking: np.ndarray
    events: list[Event]


def durations_ms(times_ms: Array) -> Array:
    """How long each sample lasts: until the next, or one usual interval before a gap and at the end."""
    if len(times_ms) < 2:
        return np.full(len(times_ms), LONE_SAMPLE_MS)
    intervals = np.diff(times_ms)
    usual = float(np.median(intervals))
    return np.append(np.where(intervals > max(GAP_MS, GAP_INTERVALS * usual), usual, intervals), usual)


def follows_on(times_ms: Array) -> np.ndarray:
    """For each sample but the first, whether no gap lies before it."""
    return durations_ms(times_ms)[:-1] >= np.diff(times_ms)


def find_recordings(folders: Iterable[Path]) -> list[Path]:
    """Each folder is a recording, or holds some. None is given twice."""
    found: dict[Path, Path] = {}
    for folder in folders:
        inside = [] if (folder / INFO_FILE).exists() else sorted(folder.glob(f"*/{INFO_FILE}"))
        found |= {each.resolve(): each for each in [path.parent for path in inside] or [folder]}
    return list(found.values())


def read_recording(folder: Path) -> Recording:
    info = _read_info(folder)
    cut_off, names = info.frames is None, ("time_ms", "x_px", "y_px", "raw_x_px", "raw_y_px")
    _, table, (states,) = read_columns(folder / GAZE_FILE, names, ["state"], [*names[3:], "state"], cut_off)
    if np.isnan(table[:, 0]).any():
        raise UserError(f"The file {folder / GAZE_FILE} has a row with no time_ms.")
    order = table[:, 0].argsort(kind="stable")
    times_ms, points_px, raw_px = table[order, 0], table[order, 1:3], table[order, 3:]
    points_px[np.isnan(points_px).any(axis=1)] = np.nan
    raw_px = np.where(np.isnan(raw_px + points_px), points_px, raw_px)
    blinking = np.array([state.lower() == "blink" for state in states], bool)[order]
    events = _read_events(folder / EVENTS_FILE, cut_off) if (folder / EVENTS_FILE).exists() else []
    return Recording(folder, info, times_ms, points_px, raw_px, blinking, events)


def _read_info(folder: Path) -> RecordingInfo:
    path = folder / INFO_FILE
    if not path.is_file():
        raise UserError(f"There is no recording at {folder}: {INFO_FILE} is missing.")
    if path.stat().st_size > MAX_INFO_BYTES:
        raise UserError(f"The file {path} is larger than the limit of 64 MiB.")
    try:
        text = path.read_text("utf-8-sig", "replace")
        check_version(text, VERSION, path)
        return RecordingInfo.model_validate_json(text)
    except ValidationError as error:
        raise UserError(f"The file {path} is damaged.") from error


def _read_events(path: Path, cut_off: bool) -> list[Event]:
    time, event, *sizes, file, label = Event._fields
    lines, numbers, texts = read_columns(path, [time, *sizes], [event, file, label], [*sizes[2:], file, label], cut_off)
    events = []
    for line, (time_ms, *values), kind, name, text in zip(lines, numbers.tolist(), *texts, strict=True):
        whole = np.isfinite(values).all() and min(values[2:]) >= 1 and re.fullmatch(r"\w+\.(png|jpg)", name)
        if np.isnan(time_ms) or (kind.lower() == "stimulus" and not whole):
            raise UserError(f"Line {line} of {path} lacks its time, or its image's place, size or file.")
        events.append(Event._make([time_ms, kind.lower(), *values, name, text]))
    return sorted(events, key=lambda each: each.time_ms)
