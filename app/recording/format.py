"""The files of a recording, and reading them back. docs/files.md describes them for users."""

from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from app.tables import read_numbers
from calibration.formats import check_version
from calibration.screen import Screen
from calibration.verdict import Validation
from models.errors import UserError
from models.geometry import Array

VERSION = 1
GAZE_FILE, EVENTS_FILE, INFO_FILE = "gaze.csv", "events.csv", "recording.json"
Clock = Literal["capture", "video", "nominal"]


class RecordingInfo(BaseModel):
    version: int = VERSION
    app_version: str
    started: datetime
    simulated: bool
    camera: str
    clock: Clock
    frame_size: tuple[int, int]
    screen: Screen
    model_sha256: str
    device: str
    validation: Validation
    frames: int | None = None
    """This and `dropped_frames` are None in a recording that was cut off."""
    dropped_frames: int | None = None


class Recording(NamedTuple):
    info: RecordingInfo
    times_ms: Array
    points_px: Array
    """Filtered, and NaN where there was no gaze."""


def read_recording(folder: Path) -> Recording:
    path = folder / INFO_FILE
    if not path.is_file():
        raise UserError(f"There is no recording at {folder}: {INFO_FILE} is missing.")
    try:
        text = path.read_text("utf-8-sig", "replace")
        check_version(text, VERSION, path)
        info = RecordingInfo.model_validate_json(text)
    except ValidationError as error:
        raise UserError(f"The file {path} is damaged.") from error
    rows = (values for _, values in read_numbers(folder / GAZE_FILE, ("time_ms", "x_px", "y_px")))
    table = np.fromiter(rows, (float, 3))
    if np.isnan(table[:, 0]).any():
        raise UserError(f"The file {folder / GAZE_FILE} has a row with no time_ms.")
    table = table[table[:, 0].argsort(kind="stable")]
    return Recording(info, table[:, 0], table[:, 1:])
