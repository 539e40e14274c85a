"""A camera that films a rendered person, from a bank of frames that `gaze-train demo` makes."""

import time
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


class _Change(NamedTuple):
    """What the person will do next."""

    from_frame: int
    loop: Array


class DemoCamera(LiveSource):
    """A simulated person who looks at each target that is shown, and otherwise follows a fixed scanpath."""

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
        except Exception as error:
            raise UserError(f"The demo's frames in {BANK} are missing or damaged.") from error
        self.camera = CameraInfo("Simulated person", simulated_screen=self.screen)
        self._paced = paced
        self._start_ms = now_ms()
        self._next_number = 0
        self._loop = self.scanpath
        self._change = _Change(0, self.scanpath)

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
        change = self._change  # Read once, since another thread replaces it.
        if number >= change.from_frame:
            self._loop = change.loop
        jpeg = self._jpegs[self._loop[number % len(self._loop)]]
        image = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
        assert image is not None
        return Frame(number, self._start_ms + number * INTERVAL_MS, image)

    def show_target(self, target: tuple[float, float] | None) -> None:
        loop = self.scanpath if target is None else self._looking_at(self.screen.size_px * target)
        self._change = _Change(self._next_number + REACTION_FRAMES, loop)

    def _looking_at(self, target_px: Array) -> Array:
        """The frames that look nearest to a target, forward and then back, so that the head's sway never jumps."""
        distances_px = np.linalg.norm(self.gazes_px - target_px, axis=1)
        forward = np.flatnonzero(distances_px == distances_px.min())
        backward = forward[-2:0:-1]
        return np.concatenate([forward, backward])

    def _wait_for_next_frame(self) -> None:
        """Like a real camera, it skips the frames that nobody came for."""
        elapsed_ms = now_ms() - self._start_ms
        self._next_number = max(self._next_number, int(elapsed_ms / INTERVAL_MS))
        time.sleep(max(self._next_number * INTERVAL_MS - elapsed_ms, 0) / 1000)
