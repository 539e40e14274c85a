"""The files of a recording, and reading them back. docs/files.md describes them for users."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from app.sources.frame import Clock
from app.storage.event_log import PICTURE_FILE, LoggedEvent, read_events
from app.storage.look_log import LoggedLook, read_looks
from app.storage.run_info import RunInfo
from app.storage.stretches import Stretch, read_stretches
from app.storage.table_reader import Columns, read_columns
from calibration.files import check_version, write_atomic
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError, explain
from models.geometry import Array

VERSION = 3
MAX_INFO_BYTES = 64 << 20

GAZE_FILE = "gaze.csv"
EVENTS_FILE = "events.csv"
LOOKS_FILE = "known_looks.csv"
STRETCHES_FILE = "stretches.csv"
VIDEO_FRAMES_FILE = "video_frames.csv"
SCREEN_VIDEO_FILE = "screen-{trial}.mp4"
EYE_DATA_FOLDER = "eye_data"
INFO_FILE = "recording.json"
STIMULI_FOLDER = "stimuli"
AREAS_FILE = "areas.csv"
"""It belongs to the whole study, and so lies beside the recordings."""

HEATMAP_TABLE_FILE = "heatmap.csv"
HEATMAP_PICTURE_FILE = "heatmap.png"
FIXATIONS_FILE = "fixations.csv"
BLINKS_FILE = "blinks.csv"
SUMMARY_FILES = HEATMAP_TABLE_FILE, HEATMAP_PICTURE_FILE, FIXATIONS_FILE, BLINKS_FILE
"""These follow from the samples, and so can always be made again."""
HEATMAP_OVERLAY_FILE = "heatmap_overlay.png"
HEATMAP_TRANSPARENT_FILE = "heatmap_transparent.png"
"""These two are written with the summary, but a recording is whole without them."""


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
    mapped_again: bool = False
    """Whether the points have been mapped with later known looks as well as earlier ones."""
    run: RunInfo | None = None
    """The study's trials, if the window showed any."""

    @property
    def is_cut_off(self) -> bool:
        """Whether the recording never finished, and so has no count of its frames. It may still be under way."""
        return self.frames is None

    def save(self, folder: Path) -> None:
        """Write it into a recording's folder."""
        write_atomic(folder / INFO_FILE, self.model_dump_json(indent=1).encode())


class Log(NamedTuple):
    """A recording without its samples, which take far longer to read."""

    folder: Path
    info: RecordingInfo
    events: list[LoggedEvent]
    stretches: tuple[Stretch, ...] = ()
    stretches_problem: str = ""
    """Why the stretches could not be read. Nothing else depends on them."""


class Recording(NamedTuple):
    """A recording as read from disk. Each array has a row for each sample, in order of time."""

    folder: Path
    info: RecordingInfo
    times_ms: Array
    points_px: Array
    """(samples, 2): filtered, and NaN where there was no gaze."""
    raw_points_px: Array
    """(samples, 2): unfiltered, and NaN wherever the filtered points are."""
    states: Array
    """As gaze.csv has them, in lower case."""
    events: list[LoggedEvent]
    lacks_images: bool = False
    """Whether the log of events ends before its last image did: it was stopped early, or the log is cut."""
    looks: Sequence[LoggedLook] = ()
    looks_problem: str = ""
    """Why the known looks could not be read. The gaze does not depend on them."""
    stretches: tuple[Stretch, ...] = ()
    stretches_problem: str = ""

    @property
    def blinking(self) -> Array:
        """Whether the eyes were shut in each sample."""
        return self.states == "blink"

    @property
    def missing_samples(self) -> int:
        """How many of the rows that were recorded are no longer in gaze.csv."""
        return max((self.info.frames or 0) - len(self.times_ms), 0)


def order_made(recording: Log | Recording) -> tuple[float, Path]:
    """A key that sorts recordings by their start, and never by the order in which they were given."""
    return recording.info.started.timestamp(), recording.folder.resolve()


def read_info(folder: Path) -> RecordingInfo:
    """Read a recording's description. Raises `UserError` if it is missing, damaged or too new."""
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


def read_log(folder: Path) -> Log:
    """Read a recording's description and events. Raises `UserError` if they are damaged or too new."""
    info = read_info(folder)
    events_path = folder / EVENTS_FILE
    log = Log(folder, info, read_events(events_path, info.is_cut_off) if events_path.exists() else [])
    try:
        return log._replace(stretches=read_stretches(folder / STRETCHES_FILE))
    except (UserError, OSError) as error:
        return log._replace(stretches_problem=explain(error))


def read_recording(folder: Path) -> Recording:
    """Read a recording of any format version. Raises `UserError` if it is missing, damaged or too new."""
    log = read_log(folder)
    columns = _read_whole_rows(folder / GAZE_FILE, log.info)
    times_ms = columns.numbers["time_ms"]
    if np.isnan(times_ms).any():
        raise UserError(f"The file {folder / GAZE_FILE} has a row with no time_ms.")

    points_px = columns.stacked("x_px", "y_px")
    points_px[np.isnan(points_px[:, 0]) | np.isnan(points_px[:, 1])] = np.nan
    raw_points_px = columns.stacked("raw_x_px", "raw_y_px")
    lacks_either = np.isnan(raw_points_px) | np.isnan(points_px)
    raw_points_px = np.where(lacks_either, points_px, raw_points_px)
    lower_case = {state: state.lower() for state in set(columns.texts["state"])}
    states = np.fromiter(map(lower_case.get, columns.texts["state"]), object, len(times_ms))

    looks, looks_problem = _read_any_looks(folder / LOOKS_FILE)
    order = times_ms.argsort(kind="stable")
    return Recording(
        folder=folder,
        info=log.info,
        times_ms=times_ms[order],
        points_px=points_px.take(order, axis=0),
        raw_points_px=raw_points_px.take(order, axis=0),
        states=states[order],
        events=log.events,
        lacks_images=_lacks_images(log),
        looks=looks,
        looks_problem=looks_problem,
        stretches=log.stretches,
        stretches_problem=log.stretches_problem,
    )


def finished_trials(log: Log | Recording) -> list[str]:
    """The id of each of a study's trials that a recording has to its end."""
    done = {event.trial for event in log.events if event.event == "trial_done"}
    planned = log.info.run.trials if log.info.run else ()
    return [trial.id for trial in planned if trial.number in done]


def _read_any_looks(path: Path) -> tuple[list[LoggedLook], str]:
    """The looks, if the file is there and can be read, and otherwise what is wrong with it."""
    try:
        return read_looks(path) if path.exists() else [], ""
    except (UserError, OSError) as error:
        return [], explain(error)


def _read_whole_rows(path: Path, info: RecordingInfo) -> Columns:
    """A last line with no end was torn, unless it is all that the file lacks: an editor may drop the final newline."""

    def read(cut_off: bool) -> Columns:
        return read_columns(
            path,
            numbers=("time_ms", "x_px", "y_px", "raw_x_px", "raw_y_px"),
            texts=("state",),
            optional=("raw_x_px", "raw_y_px", "state"),
            cut_off=cut_off,
        )

    columns = read(cut_off=True)
    lacks_one_row = len(columns.lines) + 1 == info.frames
    return read(cut_off=False) if lacks_one_row else columns


def _lacks_images(log: Log) -> bool:
    """Up to format 2 no trials are listed, but a study copied every image, and logged the end of the last."""
    if log.info.run:
        return len(finished_trials(log)) < len(log.info.run.trials)
    logged = {event.event for event in log.events}
    if "stimulus_end" in logged:
        return False
    if "cross" in logged:
        return True
    copied = {path.name for path in (log.folder / STIMULI_FOLDER).glob("*") if PICTURE_FILE.fullmatch(path.name)}
    return bool(copied - {event.file for event in log.events})
