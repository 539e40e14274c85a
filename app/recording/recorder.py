"""Writes a recording as its samples come."""

from array import array
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from app.events import RecordingSaved
from app.recording.format import EVENTS_FILE, GAZE_FILE, INFO_FILE, Clock, Recording, RecordingInfo
from app.recording.heatmap import HEATMAP_FILES, Heatmap
from app.sample import Sample
from calibration.formats import write_whole
from calibration.profile import Profile
from models.errors import UserError
from models.geometry import Array
from models.network import GazeNetwork

HEADER = (
    "time_ms,frame,x_px,y_px,raw_x_px,raw_y_px,state,confidence,left_reliability,right_reliability,"
    "head_pitch_deg,head_yaw_deg,head_roll_deg,head_x_mm,head_y_mm,head_z_mm\n"
)
FILES = (GAZE_FILE, EVENTS_FILE, INFO_FILE, *HEATMAP_FILES)


def check_free(folder: Path) -> None:
    if taken := [name for name in FILES if (folder / name).exists()]:
        raise UserError(f"The folder {folder} already holds {taken[0]}, and a recording is never overwritten.")


class Recorder:
    def __init__(
        self,
        folder: Path,
        profile: Profile,
        network: GazeNetwork,
        camera: str,
        clock: Clock,
        seconds: float | None = None,
        simulated: bool = False,
    ) -> None:
        check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._seconds = folder, seconds
        self._info = RecordingInfo(
            app_version=version("arenet-gaze-tracker"),
            started=datetime.now().astimezone(),
            simulated=simulated,
            camera=camera,
            clock=clock,
            frame_size=profile.frame_size,
            screen=profile.screen,
            model_sha256=network.sha256,
            device=network.device,
            validation=profile.validation,
        )
        # Line by line, so that a crash loses nothing already tracked.
        self._file = (folder / GAZE_FILE).open("x", buffering=1, encoding="utf-8", newline="")
        self._file.write(HEADER)
        self._log("time_ms,event,x_px,y_px")
        self._write_info()
        self._track = array("d")
        self._origin: tuple[float, int] | None = None if clock == "capture" else (0.0, 0)
        self._elapsed_ms, self._last_frame = 0.0, -1

    @property
    def is_due(self) -> bool:
        return self._seconds is not None and self._elapsed_ms >= 1000 * self._seconds

    def write(self, sample: Sample) -> None:
        self._origin = self._origin or (sample.time_ms, sample.frame)
        time_ms, frame = round(sample.time_ms - self._origin[0], 2), sample.frame - self._origin[1]
        cells = (
            f"{time_ms:.2f},{frame}",
            _cells(sample.point_px, 2, 1),
            _cells(sample.raw_point_px, 2, 1),
            sample.state,
            _cells(None if sample.confidence is None else [sample.confidence], 1, 2),
            _cells(sample.reliability, 2, 2),
            _cells(sample.head_deg, 3, 1),
            _cells(sample.head_camera_mm, 3, 1),
        )
        self._file.write(",".join(cells) + "\n")
        self._elapsed_ms, self._last_frame = time_ms, frame
        self._track.extend((time_ms, *(float(cell or "nan") for cell in cells[1].split(","))))

    def log_drift(self, shift_px: Array) -> None:
        """The whole shift that is added to the points after the latest sample."""
        self._log(f"{self._elapsed_ms:.2f},drift_correction,{_cells(shift_px, 2, 1)}")

    def finish(self) -> RecordingSaved:
        self._file.close()
        track = np.array(self._track).reshape(-1, 3)
        self._info.frames, self._info.dropped_frames = len(track), self._last_frame + 1 - len(track)
        self._write_info()
        heatmap = Heatmap.of([Recording(self._info, track[:, 0], track[:, 1:])])
        heatmap.save(self._folder)
        tracked = np.isfinite(track[:, 1]).sum() / max(len(track), 1)
        return RecordingSaved(self._folder, heatmap, self._elapsed_ms / 1000, float(tracked))

    def discard(self) -> None:
        """Take back what was written, for a run that can simply be repeated."""
        with suppress(OSError):
            self._file.close()
        for name in FILES:
            (self._folder / name).unlink(missing_ok=True)

    def _log(self, line: str) -> None:
        with (self._folder / EVENTS_FILE).open("a", encoding="utf-8", newline="") as file:
            file.write(line + "\n")

    def _write_info(self) -> None:
        write_whole(self._folder / INFO_FILE, self._info.model_dump_json(indent=1).encode())


def _cells(values: Iterable[float] | None, count: int, decimals: int) -> str:
    return "," * (count - 1) if values is None else ",".join(f"{value:.{decimals}f}" for value in values)
