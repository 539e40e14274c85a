"""Shows targets one after another and collects frames once the eyes have settled on each."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.tracking.sample import FrameResult
from calibration.mapping.eyelids import SHUT_MM, eye_opening_mm
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

READING_MS = 1500.0
"""Extra time before the first target, to read the instruction."""
ARRIVAL_MS = 800.0
HOLD_MS = 1100.0
PATIENCE_MS = 5000.0
MIN_FRAMES = 4
STEADY = np.radians(2.5)
"""The most that the gaze may drift while it holds, and the least that it must have moved since the last target."""
MAX_UNSEEN = 3


class _Glance(NamedTuple):
    look: CalibrationSample
    gaze: Array
    is_open: bool


class TargetSequence:
    def __init__(self, targets: Iterable[Array], screen: Screen, lead_ms: float = 0.0) -> None:
        """`targets` are in shares of the screen."""
        self.samples: list[CalibrationSample] = []
        self.done = 0
        self._screen, self._lead_ms = screen, lead_ms
        self._waiting = deque((target, False) for target in targets)
        self._glances: list[_Glance] = []
        self._shown_ms: float | None = None
        self._last: tuple[Array, Array] | None = None
        self._unseen = 0

    @property
    def target(self) -> Array | None:
        return self._waiting[0][0] if self._waiting else None

    @property
    def is_repeat(self) -> bool:
        return self._waiting[0][1]

    @property
    def total(self) -> int:
        return self.done + len(self._waiting)

    def feed(self, tracked: FrameResult) -> bool:
        """Take a frame, and say whether the target changed."""
        target, now_ms = self._waiting[0][0], tracked.frame.time_ms
        if self._shown_ms is None:
            self._shown_ms, self._lead_ms = now_ms + self._lead_ms, 0.0
        if now_ms - self._shown_ms < ARRIVAL_MS:
            return False
        if tracked.face and (observation := tracked.observation):
            look = CalibrationSample(now_ms, target * self._screen.size_px, tracked.face)
            gaze = observation.reliability @ (observation.network_gaze + observation.iris_gaze) / 2
            self._glances.append(_Glance(look, gaze, bool(eye_opening_mm(observation) > SHUT_MM)))
        held = [glance for glance in self._glances if now_ms - glance.look.time_ms <= HOLD_MS]
        gazes = np.array([glance.gaze for glance in held if glance.is_open])
        seen = len(gazes) >= max(MIN_FRAMES, 0.6 * len(held))
        settled = seen and now_ms - self._glances[0].look.time_ms >= HOLD_MS and self._is_steady(target, gazes)
        if not settled and now_ms - self._shown_ms < PATIENCE_MS:
            return False
        # Some eyes never hold still, so a second try is taken as it is and left to the robust fit.
        if settled or (seen and self.is_repeat):
            self.samples += [glance.look for glance in held]
            self._last = target, np.median(gazes, axis=0)
        self._advance(again=not settled and not self.is_repeat, seen=seen)
        return True

    def _is_steady(self, target: Array, gazes: Array) -> bool:
        early, late = (np.median(half, axis=0) for half in np.array_split(gazes, 2))
        if self._last and abs(target[0] - self._last[0][0]) > 0.3 and np.linalg.norm(early - self._last[1]) < STEADY:
            return False
        return bool(np.linalg.norm(late - early) < STEADY)

    def _advance(self, again: bool, seen: bool) -> None:
        self._unseen = 0 if seen else self._unseen + 1
        if self._unseen == MAX_UNSEEN:
            raise UserError("The calibration stopped because your open eyes could not be seen.")
        target, _ = self._waiting.popleft()
        if again:
            self._waiting.append((target, True))
        else:
            self.done += 1
        self._glances, self._shown_ms = [], None
