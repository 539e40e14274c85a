"""Learns from known looks during a live session. Each fit runs on a thread of its own, so that no frame waits."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from app.live.state import CheckReason
from app.routines.glimpse import Glimpse, look_from
from app.tracking.sample import FrameResult
from calibration.fitted import Calibration
from calibration.learning.learner import Lesson
from calibration.learning.look import KnownLook, LookKind
from calibration.validation.quality import GazeError
from calibration.validation.result import GOOD_DEG
from models.geometry import Array

MEMORY_MS = 1500.0
CLICK_FROM_MS = 350.0
CLICK_UNTIL_MS = 50.0
"""The eyes are on a place between these times before it is clicked. By the click itself they have often moved on."""
MIN_CLICK_INTERVAL_MS = 400.0
"""A double click is one look."""
CROSS_LOOK_MS = 500.0
"""The last part of a fixation cross's time, by when the eyes have found it."""

FALLEN_FACTOR = 1.5
"""The accuracy has fallen if it is no longer good, and its error is this many times that of the last check."""
MOVED_SHARE = 0.8
MIN_MOVED_FRAMES = 5
"""The head has moved if this share of the recent frames, and so many, are in a posture that was never learned."""


class _Recent(NamedTuple):
    glimpse: Glimpse
    has_moved: bool


class Learning:
    """What one calibration learns through one sitting. Only the session's own thread may use it."""

    def __init__(self, calibration: Calibration, is_from_earlier_sitting: bool) -> None:
        self._calibration = calibration
        self._fitter = ThreadPoolExecutor(max_workers=1, thread_name_prefix="learner")
        self._fits: deque[Future[Lesson]] = deque()
        self._recent: deque[_Recent] = deque()
        self._last_click_ms = -np.inf
        self._checked_deg = calibration.profile.validation.accuracy_deg or 0.0
        self._is_unchecked = is_from_earlier_sitting
        self.last_lesson: Lesson | None = None

    @property
    def accuracy(self) -> GazeError | None:
        """The running accuracy. None until there have been a few looks."""
        return self.last_lesson.accuracy if self.last_lesson else None

    @property
    def check_reason(self) -> CheckReason | None:
        """Why a quick check would be worth its time, if it would."""
        if self.accuracy and self.accuracy.deg > max(GOOD_DEG, FALLEN_FACTOR * self._checked_deg):
            return "fallen"
        moved = sum(each.has_moved for each in self._recent)
        if moved >= max(MIN_MOVED_FRAMES, MOVED_SHARE * len(self._recent)):
            return "moved"
        return "new sitting" if self._is_unchecked and not self.accuracy else None

    def take_frame(self, result: FrameResult) -> None:
        """Remember a frame for a moment, in case it turns out to be part of a look."""
        sample = result.sample
        if sample and sample.state == "tracked" and (glimpse := Glimpse.of(result, target_px=np.zeros(2))):
            self._recent.append(_Recent(glimpse, has_moved=sample.change == "posture"))
        while self._recent and result.frame.time_ms - self._recent[0].glimpse.sample.time_ms > MEMORY_MS:
            self._recent.popleft()

    def take_click(self, time_ms: float, place: tuple[float, float]) -> None:
        """Learn from a click at a place in shares of the screen."""
        if time_ms - self._last_click_ms >= MIN_CLICK_INTERVAL_MS:
            self._learn_from_recent("click", place, time_ms - CLICK_FROM_MS, time_ms - CLICK_UNTIL_MS)
        self._last_click_ms = time_ms

    def take_cross(self, end_ms: float, place: tuple[float, float]) -> None:
        """Learn from a fixation cross that has just had its time."""
        self._learn_from_recent("cross", place, end_ms - CROSS_LOOK_MS, end_ms)

    def take_report(self, place: tuple[float, float], from_ms: float, until_ms: float) -> Future[Lesson] | None:
        """Learn from a look that a script has seen to. None if no recent frame of that time has open eyes."""
        return self._learn_from_recent("reported", place, from_ms, until_ms)

    def learn(self, looks: list[KnownLook]) -> Future[Lesson]:
        """Start on looks that were made together. Their fit is tracked with once `lessons` has given it."""
        self._fits.append(self._fitter.submit(self._calibration.learner.learn, looks))
        return self._fits[-1]

    def lessons(self, waits: bool = False) -> Iterator[Lesson]:
        """Each lesson that is ready or, if it `waits`, every one. Its fit is tracked with from then on."""
        while self._fits and (waits or self._fits[0].done()):
            lesson = self._fits.popleft().result()
            if not lesson.measured:
                continue
            self._calibration.person.mapper = lesson.mapper
            self.last_lesson = lesson
            if lesson.is_check and lesson.accuracy:
                self._checked_deg = lesson.accuracy.deg
                self._recent.clear()
            yield lesson

    def close(self) -> None:
        """Finish the fits that are under way, and end their thread."""
        self._fitter.shutdown()

    def _learn_from_recent(
        self, kind: LookKind, place: tuple[float, float], from_ms: float, until_ms: float
    ) -> Future[Lesson] | None:
        target_px: Array = self._calibration.profile.screen.size_px * place
        glimpses = [each.glimpse for each in self._recent if from_ms <= each.glimpse.sample.time_ms <= until_ms]
        look = look_from(kind, [glimpse.at(target_px) for glimpse in glimpses])
        return self.learn([look]) if look else None
