"""A camera that films a rendered person, from a bank of frames that `gaze-train demo` makes."""

import threading
import time
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

import assets
from app.sources.clock import now_ms
from app.sources.frame import CameraInfo, Frame
from app.sources.names import DEMO
from app.sources.source import LiveSource
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

BANK = assets.FOLDER / "demo.npz"
INTERVAL_MS = 1000 / 30
REACTION_FRAMES = 7
"""How long the person takes to look at a new target."""
SHIFT_AFTER_FRAMES = 750
"""They shift in their seat once they have had this long with no target."""
CLICK_AFTER_FRAMES = SHIFT_AFTER_FRAMES + 300
"""From then on they click whatever they have been looking at, as their eyes leave it."""


class _Change(NamedTuple):
    """What the person will do next."""

    from_frame: int
    loop: Array


class DemoCamera(LiveSource):
    """A simulated person who looks at each target, and otherwise follows a fixed scanpath.

    They soon shift in their seat, and later start to click.
    """

    name = DEMO

    def __init__(self, name: str = DEMO, paced: bool = True) -> None:
        """Unless it is `paced`, it gives frames as fast as they are read, stamped as if at 30 Hz."""
        try:
            with np.load(BANK) as bank:
                self._jpegs = np.split(bank["jpegs"], bank["jpeg_ends"][:-1])
                self.screen = Screen.model_validate_json(bank["screen"].tobytes())
                self.gazes_px: Array = bank["gazes_px"]
                """Where the person looks in each of the bank's frames."""
                self.scanpath: Array = bank["scanpath"]
                """The bank's frames, in order, that the person loops through when no target is shown."""
                self._shifted_scanpath = bank["shifted_scanpath"]
                self._postures = bank["postures"]
                self._shifting = np.flatnonzero((self._postures > 0) & (self._postures < 1))
        except Exception as error:
            raise UserError(f"The demo's frames in {BANK} are missing or damaged.") from error
        self.camera = CameraInfo("Simulated person", simulated_screen=self.screen)
        self._paced = paced
        self._start_ms = now_ms()
        self._next_number = 0
        self._loop = self.scanpath
        self._changes: deque[_Change] = deque()
        self._lock = threading.Lock()
        """Frames are read on one thread, and targets are shown from another."""
        self._frames_at_ease = 0
        self._is_calibrating = False
        self.has_shifted = False

    @classmethod
    def accepts(cls, name: str) -> bool:
        return name == DEMO

    @classmethod
    def list_devices(cls) -> dict[str, str]:
        return {DEMO: "Simulated person (demo)"}

    def read(self) -> Frame:
        if self._paced:
            self._wait_for_next_frame()
        number = self._next_number
        self._next_number += 1
        with self._lock:
            while self._changes and number >= self._changes[0].from_frame:
                self._loop = self._changes.popleft().loop
            if self._loop is self._usual_loop and not (self._changes or self._is_calibrating):
                self._frames_at_ease += 1
        if self._frames_at_ease == SHIFT_AFTER_FRAMES and not self.has_shifted:
            self.shift_in_seat()
        jpeg = self._jpegs[self._loop[number % len(self._loop)]]
        image = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
        assert image is not None
        return Frame(number, self._start_ms + number * INTERVAL_MS, image, click=self._click_in(number))

    def show_target(self, target: tuple[float, float] | None) -> None:
        with self._lock:
            if target is not None and not self.has_shifted:
                self._frames_at_ease = 0
            loop = self._usual_loop if target is None else self._looking_at(self.screen.size_px * target)
            self._changes.append(_Change(self._next_number + REACTION_FRAMES, loop))

    def expect_calibration(self) -> None:
        """The person sits up as they first did, since only that posture has frames for a calibration."""
        self.has_shifted = False
        self._frames_at_ease = 0
        self._is_calibrating = True

    def expect_no_calibration(self) -> None:
        """Until now the person has kept still, however long a slow computer left them with no target."""
        self._is_calibrating = False

    def shift_in_seat(self) -> None:
        """Move to the second posture, and stay there."""
        with self._lock:
            self.has_shifted = True
            loops = [*self._shifting[:, None], self._shifted_scanpath]
            self._changes = deque(_Change(self._next_number + step, loop) for step, loop in enumerate(loops))

    @property
    def _usual_loop(self) -> Array:
        """The scanpath in the present posture."""
        return self._shifted_scanpath if self.has_shifted else self.scanpath

    def _click_in(self, number: int) -> tuple[float, float] | None:
        """The place that the person clicks in this frame, if they do."""
        loop = self._loop
        if loop is not self._shifted_scanpath or self._frames_at_ease < CLICK_AFTER_FRAMES:
            return None
        gaze_px, next_gaze_px = self.gazes_px[loop.take([number, number + 1], mode="wrap")]
        return None if np.array_equal(gaze_px, next_gaze_px) else tuple(gaze_px / self.screen.size_px)

    def _looking_at(self, target_px: Array) -> Array:
        """The frames that look nearest to a target, forward and then back, so that the head's sway never jumps."""
        distances_px = np.linalg.norm(self.gazes_px - target_px, axis=1)
        distances_px[self._postures != self.has_shifted] = np.inf
        forward = np.flatnonzero(distances_px == distances_px.min())
        backward = forward[-2:0:-1]
        return np.concatenate([forward, backward])

    def _wait_for_next_frame(self) -> None:
        """Like a real camera, it skips the frames that nobody came for."""
        elapsed_ms = now_ms() - self._start_ms
        self._next_number = max(self._next_number, int(elapsed_ms / INTERVAL_MS))
        time.sleep(max(self._next_number * INTERVAL_MS - elapsed_ms, 0) / 1000)
