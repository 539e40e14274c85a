"""Writes a recording as its samples come."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from app.analysis.summary import SUMMARY_FILES, summarize
from app.live.events import RecordingSaved
from app.storage.journal import Journal
from app.storage.recording import EVENTS_FILE, GAZE_FILE, INFO_FILE, STIMULI_FOLDER, Clock, Event, RecordingInfo
from app.storage.tables import encode_rows
from app.tracking.sample import GazeSample
from calibration.files import write_atomic
from calibration.profile import Profile
from calibration.validation.result import Validation
from models.errors import UserError
from models.network import GazeNetwork

HEADER = (
    b"time_ms,frame,x_px,y_px,raw_x_px,raw_y_px,state,confidence,left_reliability,right_reliability,"
    b"head_pitch_deg,head_yaw_deg,head_roll_deg,head_x_mm,head_y_mm,head_z_mm\n"
)
FILES = (GAZE_FILE, EVENTS_FILE, INFO_FILE, *SUMMARY_FILES)
LOGGED_GAP_MS = 500.0


def check_free(folder: Path) -> None:
    if taken := [name for name in FILES if (folder / name).exists()]:
        raise UserError(f"The folder {folder} already holds {taken[0]}, and a recording is never overwritten.")


class Recorder:
    """Times given to it are on the samples' clock."""

    def __init__(
        self,
        folder: Path,
        profile: Profile,
        network: GazeNetwork,
        camera: str,
        clock: Clock,
        seconds: float | None = None,
        simulated: bool = False,
        participant: str = "",
    ) -> None:
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._seconds = folder, seconds
        self._info = RecordingInfo(
            app_version=version("arenet-gaze-tracker"),
            started=datetime.now().astimezone(),
            participant=participant,
            simulated=simulated,
            camera=camera,
            clock=clock,
            frame_size=profile.frame_size,
            screen=profile.screen,
            model_sha256=network.sha256,
            device=network.device,
            validation=profile.validation,
        )
        self._gaze = Journal(folder / GAZE_FILE, HEADER)
        self._events = Journal(folder / EVENTS_FILE, encode_rows([Event._fields]))
        self._info.save(folder)
        self._origin: tuple[float, int] | None = None if clock == "capture" else (0.0, 0)
        self._early: list[Event] = []
        self._last_ms, self._last_frame, self._rows = 0.0, -1, 0

    def is_due(self, time_ms: float) -> bool:
        return bool(self._origin and self._seconds is not None and time_ms - self._origin[0] >= 1000 * self._seconds)

    def write(self, sample: GazeSample) -> None:
        # An open file takes rows even after its folder has gone, or been locked.
        if not os.access(self.folder, os.W_OK):
            raise OSError(errno.EACCES, "It has been moved or made read-only", str(self.folder))
        self._origin = self._origin or (sample.time_ms, sample.frame)
        while self._early:
            self.log(self._early.pop(0))
        if self._rows and sample.time_ms - self._last_ms > LOGGED_GAP_MS and self._info.clock == "capture":
            self.log(Event(self._last_ms, "gap_start"))
            self.log(Event(sample.time_ms, "gap_end"))
        frame = sample.frame - self._origin[1]
        cells = (
            f"{sample.time_ms - self._origin[0]:.2f},{frame}",
            _cells(sample.point_px, 2, 1),
            _cells(sample.raw_point_px, 2, 1),
            sample.state,
            _cells(None if sample.confidence is None else [sample.confidence], 1, 2),
            _cells(sample.reliability, 2, 2),
            _cells(sample.head_deg, 3, 1),
            _cells(sample.head_camera_mm, 3, 1),
        )
        self._gaze.append(f"{','.join(cells)}\n".encode())
        self._last_ms, self._last_frame, self._rows = sample.time_ms, frame, self._rows + 1

    def log(self, event: Event) -> None:
        """An event from before the first sample is put at its time."""
        if self._origin is None:
            self._early.append(event)
        else:
            time_ms = round(max(event.time_ms - self._origin[0], 0), 2)
            self._events.append(encode_rows([event._replace(time_ms=time_ms)]))

    def keep_picture(self, name: str, content: bytes) -> None:
        (self.folder / STIMULI_FOLDER).mkdir(exist_ok=True)
        write_atomic(self.folder / STIMULI_FOLDER / name, content)

    def finish(self) -> RecordingSaved:
        try:
            self._gaze.close()
        finally:
            self._events.close()
        self._info.frames, self._info.dropped_frames = self._rows, self._last_frame + 1 - self._rows
        self._info.save(self.folder)
        return summarize(self.folder, afresh=True)

    def add_validation(self, validation: Validation) -> None:
        self._info.validation_after = validation
        self._info.save(self.folder)

    def discard(self) -> None:
        """Take back what was written, for a run that can simply be repeated."""
        for journal in (self._gaze, self._events):
            with suppress(OSError):
                journal.close()
        for name in FILES:
            (self.folder / name).unlink(missing_ok=True)


def _cells(values: Iterable[float] | None, count: int, decimals: int) -> str:
    return "," * (count - 1) if values is None else ",".join(f"{value:.{decimals}f}" for value in values)
