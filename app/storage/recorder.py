"""Writes a recording as its samples come."""

import errno
import os
import shutil
from collections import deque
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo
from app.storage.event_log import LoggedEvent
from app.storage.eye_data import EyeDataWriter, remove_eye_data
from app.storage.gaps import MIN_GAP_MS, gap_threshold_ms
from app.storage.journal import Journal
from app.storage.look_log import LookLog
from app.storage.recording import (
    EVENTS_FILE,
    GAZE_FILE,
    HEATMAP_OVERLAY_FILE,
    HEATMAP_TRANSPARENT_FILE,
    INFO_FILE,
    LOOKS_FILE,
    STIMULI_FOLDER,
    SUMMARY_FILES,
    VIDEO_FRAMES_FILE,
    RecordingInfo,
)
from app.storage.release import app_version
from app.storage.remapper import Remapper
from app.storage.run_info import RunInfo
from app.storage.table_writer import Cell, encode_rows
from app.storage.tally import Tally
from app.storage.video_log import DrawnFrame
from app.tracking.sample import GazeSample
from calibration.files import replacing, retry_while_held, write_atomic
from calibration.learning.learner import Learner, Lesson
from calibration.profile import Profile
from calibration.validation.result import Validation
from models.errors import UserError
from models.face_crop import FaceCrop
from models.geometry import Array
from models.network import GazeNetwork

GAZE_COLUMNS = {
    "time_ms": 2,
    "frame": 0,
    "x_px": 1,
    "y_px": 1,
    "raw_x_px": 1,
    "raw_y_px": 1,
    "state": None,
    "confidence": 2,
    "left_reliability": 2,
    "right_reliability": 2,
    "head_pitch_deg": 1,
    "head_yaw_deg": 1,
    "head_roll_deg": 1,
    "head_x_mm": 1,
    "head_y_mm": 1,
    "head_z_mm": 1,
    "repeated": 0,
    "live_x_px": 1,
    "live_y_px": 1,
    "live_raw_x_px": 1,
    "live_raw_y_px": 1,
}
"""The columns of gaze.csv, and the decimals of each."""
OWN_FILES = (
    GAZE_FILE,
    EVENTS_FILE,
    LOOKS_FILE,
    INFO_FILE,
    *SUMMARY_FILES,
    HEATMAP_OVERLAY_FILE,
    HEATMAP_TRANSPARENT_FILE,
)
RECENT_INTERVALS = 31
"""While a recording runs, its usual interval is the median of this many."""


class _Origin(NamedTuple):
    """What the files count from."""

    time_ms: float
    frame: int


def check_free(folder: Path) -> None:
    """Raise `UserError` if a recording in `folder` would replace any file."""
    for name in OWN_FILES:
        if (folder / name).exists():
            raise UserError(f"The folder {folder} already holds {name}, and a recording is never overwritten.")


def remove_recording(folder: Path) -> None:
    """Delete a recording's own files, and none that the user has put beside them."""
    for name in OWN_FILES:
        retry_while_held((folder / name).unlink, missing_ok=True)
    remove_eye_data(folder)


class Recorder:
    """A recording that is open for writing. Times that are given to it are on the samples' clock."""

    def __init__(
        self,
        folder: Path,
        profile: Profile,
        network: GazeNetwork,
        camera: CameraInfo,
        participant: str = "",
        learner: Learner | None = None,
        keeps_eye_data: bool = False,
        run: RunInfo | None = None,
    ) -> None:
        """With the `learner` in use, the recording can be mapped again at its end."""
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._info = RecordingInfo(
            app_version=app_version(),
            started=datetime.now().astimezone(),
            participant=participant,
            simulated=camera.is_simulated,
            camera=camera.name,
            clock=camera.clock,
            frame_size=profile.frame_size,
            screen=profile.screen,
            model_sha256=network.sha256,
            device=network.device,
            validation=profile.validation,
            run=run,
        )
        self._looks = LookLog(folder / LOOKS_FILE)
        with ExitStack() as undo:  # A recording that cannot start leaves nothing in the way of the next try.
            self._gaze = Journal(folder / GAZE_FILE, encode_rows([GAZE_COLUMNS]))
            undo.callback(self._gaze.discard)
            self._events = Journal(folder / EVENTS_FILE, encode_rows([LoggedEvent._fields]))
            undo.callback(self._events.discard)
            self._remapper = Remapper(folder, learner, are_stills=camera.clock == "nominal") if learner else None
            undo.callback(self.release)
            undo.callback(remove_eye_data, folder)
            self._eye_data = EyeDataWriter(folder, profile, learner) if keeps_eye_data else None
            self._info.save(folder)
            undo.pop_all()

        self._is_live = camera.is_live
        # A camera's recording counts from its first sample. A file keeps its own times and numbers.
        self._origin = None if camera.is_live else _Origin(0.0, 0)
        self._early_events: list[LoggedEvent] = []
        self._early_lessons: list[Lesson] = []
        self._video_frames: Journal | None = None
        self._intervals_ms = deque([NOMINAL_INTERVAL_MS], maxlen=RECENT_INTERVALS)
        self._last_ms: float | None = None
        self.tally = Tally()

    def elapsed_ms(self, time_ms: float) -> float:
        """How long the recording has run at this time. It is 0 until the first sample."""
        return time_ms - self._origin.time_ms if self._origin else 0.0

    def write(self, sample: GazeSample, face: FaceCrop | None = None) -> None:
        """Add a row to gaze.csv. Raises `OSError` if the disk does not take it. `face` is for the eye data."""
        # An open file takes rows even after its folder has gone, or been locked.
        if not os.access(self.folder, os.W_OK):
            raise OSError(errno.EACCES, "It has been moved or made read-only", str(self.folder))
        if self._origin is None:
            self._origin = _Origin(sample.time_ms, sample.frame)
            for event in self._early_events:
                self.log(event)
            for lesson in self._early_lessons:
                self.log_lesson(lesson)
        if self._is_live:
            self._log_any_gap(sample.time_ms)
        frame = sample.frame - self._origin.frame
        points = [*_cells(sample.point_px, 2), *_cells(sample.raw_point_px, 2)]
        row = [
            self.elapsed_ms(sample.time_ms),
            frame,
            *points,
            sample.state,
            sample.confidence,
            *_cells(sample.reliability, 2),
            *_cells(sample.head_deg, 3),
            *_cells(sample.head_camera_mm, 3),
            int(sample.repeated),
            *points,
        ]
        self._gaze.append(encode_rows([row], list(GAZE_COLUMNS.values())))
        row_number = self.tally.rows
        self.tally.add(sample, frame)
        if sample.traits is not None and self._remapper:
            self._remapper.add_frame(row_number, sample.time_ms, sample.traits, sample.repeated)
        if sample.traits is not None and self._eye_data and face:
            self._eye_data.add_frame(row_number, sample.time_ms, face, sample.repeated)

    def log_lesson(self, lesson: Lesson) -> None:
        """Add rows to known_looks.csv. They may be from before the first sample, or after the last."""
        if self._origin is None:
            self._early_lessons.append(lesson)
        else:
            self._looks.append(lesson, self._origin.time_ms)

    def learn(self, lesson: Lesson) -> None:
        """Log a new lesson, and keep its looks for mapping the recording again."""
        self.log_lesson(lesson)
        if self._remapper:
            self._remapper.add_lesson(lesson)
        if self._eye_data:
            self._eye_data.add_looks([each.look for each in lesson.measured])

    def log(self, event: LoggedEvent) -> None:
        """Add a row to events.csv. An event from before the first sample is put at that sample's time."""
        if self._origin is None:
            self._early_events.append(event)
            return
        time_ms = round(max(self.elapsed_ms(event.time_ms), 0), 2)
        self._events.append(encode_rows([event._replace(time_ms=time_ms)]))

    def log_video_frame(self, frame: DrawnFrame) -> None:
        """Add a row to video_frames.csv."""
        if self._video_frames is None:
            self._video_frames = Journal(self.folder / VIDEO_FRAMES_FILE, encode_rows([DrawnFrame._fields]))
        self._video_frames.append(encode_rows([frame._replace(time_ms=round(self.elapsed_ms(frame.time_ms), 2))]))

    def keep_picture(self, name: str, content: bytes) -> None:
        """Save a copy of a stimulus with the recording."""
        write_atomic(self._make_stimuli_folder() / name, content)

    def keep_video(self, name: str, source: Path) -> None:
        """Copy a video that is to be shown into the recording, so that it can be replayed."""
        with source.open("rb") as original, replacing(self._make_stimuli_folder() / name) as copy:
            shutil.copyfileobj(original, copy)

    def finish(self) -> None:
        """Close the tables, and mark the recording as whole."""
        with ExitStack() as closers:
            for journal in (self._video_frames, self._events, self._gaze):
                if journal:
                    closers.callback(journal.close)
        self._info.frames = self.tally.rows
        self._info.dropped_frames = self.tally.dropped
        self._info.save(self.folder)
        if self._eye_data:
            self._eye_data.flush()

    def map_again(self) -> None:
        """Replace a finished recording's points by those that all its known looks give, if it has had any."""
        if self._remapper and self._remapper.has_new_looks:
            self._remapper.rewrite(self.folder / GAZE_FILE)
            self._info.mapped_again = True
            self._info.save(self.folder)

    def release(self) -> None:
        """Close the log of looks, which may grow after `finish`, and let go of what was kept for `map_again`."""
        with suppress(OSError):  # The system already has every row.
            self._looks.close()
        if self._remapper:
            self._remapper.close()

    def add_validation(self, validation: Validation) -> None:
        """Store the accuracy that was measured after the recording."""
        self._info.validation_after = validation
        self._info.save(self.folder)

    def discard(self) -> None:
        """Take back what was written, for a run that can simply be repeated."""
        self._gaze.discard()
        self._events.discard()
        self.release()
        remove_recording(self.folder)

    def _make_stimuli_folder(self) -> Path:
        stimuli = self.folder / STIMULI_FOLDER
        stimuli.mkdir(exist_ok=True)
        return stimuli

    def _log_any_gap(self, time_ms: float) -> None:
        if self._last_ms is not None:
            interval_ms = time_ms - self._last_ms
            # The first test spares the median on all but a few frames.
            if interval_ms > MIN_GAP_MS and interval_ms > gap_threshold_ms(median(self._intervals_ms)):
                self.log(LoggedEvent(self._last_ms, "gap_start"))
                self.log(LoggedEvent(time_ms, "gap_end"))
                self.tally.gaps_ms += interval_ms
            self._intervals_ms.append(interval_ms)
        self._last_ms = time_ms


def _cells(values: Array | None, count: int) -> list[Cell]:
    return [None] * count if values is None else list(values)
