"""A camera that films a rendered person, from a bank of frames that `gaze-train demo` makes."""

import time

import cv2
import numpy as np

import assets
from app.sources.clock import now_ms
from app.sources.frame import Frame
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

BANK = assets.FOLDER / "demo.npz"
INTERVAL_MS = 1000 / 30
REACTION_FRAMES = 7


class DemoCamera:
    name = "Simulated person"
    simulated = True

    def __init__(self, paced: bool = True) -> None:
        """Unpaced, it gives frames as fast as they are read, stamped as if at 30 Hz."""
        try:
            with np.load(BANK) as bank:
                self._jpegs = np.split(bank["jpegs"], bank["jpeg_ends"][:-1])
                self.screen = Screen.model_validate_json(bank["screen"].tobytes())
                self.gazes_px: Array = bank["gazes_px"]
                self.scanpath: np.ndarray = bank["scanpath"]
                """The frames, in order, that the person loops through when no target is shown."""
        except Exception as error:
            raise UserError(f"The demo's frames in {BANK} are missing or damaged.") from error
        self._paced, self._start_ms, self._count = paced, now_ms(), 0
        self._playing, self._next = self.scanpath, (0, self.scanpath)

    def read(self) -> Frame:
        if self._paced:
            elapsed_ms = now_ms() - self._start_ms
            self._count = max(self._count, int(elapsed_ms / INTERVAL_MS))
            time.sleep(max(self._count * INTERVAL_MS - elapsed_ms, 0) / 1000)
        number, (switch_at, upcoming) = self._count, self._next
        self._count += 1
        if number >= switch_at:
            self._playing = upcoming
        image = cv2.imdecode(self._jpegs[self._playing[number % len(self._playing)]], cv2.IMREAD_COLOR)
        return Frame(number, self._start_ms + number * INTERVAL_MS, image)

    def show(self, target: Array | None) -> None:
        frames = self.scanpath
        if target is not None:
            distances = np.linalg.norm(self.gazes_px - target * self.screen.size_px, axis=1)
            forward = np.flatnonzero(distances == distances.min())
            frames = np.concatenate([forward, forward[-2:0:-1]])
        self._next = self._count + REACTION_FRAMES, frames

    def reopen(self) -> None:
        """It has nothing to unplug."""

    def close(self) -> None:
        """Nothing is held open."""
