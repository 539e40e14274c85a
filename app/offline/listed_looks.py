"""Known looks from a source whose targets are listed in a file."""

from typing import NamedTuple

import numpy as np

from app.routines.glimpse import Glimpse, look_from
from app.sources.frame import Frame
from app.storage.recorder import Recorder
from app.storage.targets import Targets, target_at
from app.tracking.sample import FrameResult
from calibration.fitted import Calibration
from calibration.learning.accuracy import median_of
from calibration.mapping.mapper import BELIEVED
from calibration.screen import Screen
from calibration.validation.quality import GazeError
from models.errors import UserError
from models.geometry import Array

MAX_LOOK_MS = 1000.0
MAX_TRAVEL = 0.05
"""A look ends when its target has moved this share of the screen's diagonal."""

MIN_LOOKS_TO_JUDGE = 6
MIN_SCALE_ERROR = 1.2
MAX_ERROR_LEFT = 0.5
"""A file is in other units if scaling it by more than that, or turning it over, leaves this share of the error."""


class _Outcome(NamedTuple):
    target_px: Array
    unlearned_gaze_px: Array
    """By the profile alone."""
    error: GazeError
    belief: float


class ListedLearning:
    """Cuts the frames that have targets into looks, and learns from each as soon as it has ended."""

    def __init__(self, targets: Targets, calibration: Calibration, recorder: Recorder) -> None:
        self._targets = targets
        self._calibration = calibration
        self._first_mapper = calibration.person.mapper
        self._recorder = recorder
        self._max_travel_px = MAX_TRAVEL * np.linalg.norm(calibration.profile.screen.size_px)
        self._glimpses: list[Glimpse] = []
        self._outcomes: list[_Outcome] = []

    def prepare_for(self, frame: Frame) -> None:
        """Learn from any look that ends before this frame, so that the frame is mapped with it."""
        if self._glimpses and not self._goes_on_in(frame):
            self._learn()

    def take(self, result: FrameResult) -> None:
        """Take a frame that has been tracked."""
        target_px = target_at(self._targets, result.frame)
        sample = result.sample
        if target_px is None or sample is None or sample.state != "tracked" or sample.repeated:
            return
        if glimpse := Glimpse.of(result, target_px):
            self._glimpses.append(glimpse)

    def finish(self, was_stopped: bool) -> None:
        """Learn from the last look. Raises `UserError` if the targets cannot be right for this source."""
        self._learn()
        if not self._outcomes and not was_stopped:
            raise UserError("No frame with open eyes has a target. Frames and times count from 0.")
        targets_px = np.array([outcome.target_px for outcome in self._outcomes])
        gaze_px = np.array([outcome.unlearned_gaze_px for outcome in self._outcomes])
        check_units(targets_px, gaze_px, self._calibration.profile.screen)

    def describe(self) -> str:
        """A sentence for the user."""
        if not self._outcomes:
            return "No known look was learned from."
        doubted = sum(outcome.belief <= BELIEVED for outcome in self._outcomes)
        error = median_of([outcome.error for outcome in self._outcomes])
        return (
            f"Known looks: {len(self._outcomes)}, of which {doubted} seemed to be made without looking. "
            f"Before each was learned from, their median error was {error.deg:.1f}°, {error.px:.0f} px."
        )

    def _learn(self) -> None:
        look = look_from("listed", self._glimpses)
        self._glimpses = []
        if look is None:
            return
        lesson = self._calibration.learner.learn([look])
        self._calibration.person.mapper = lesson.mapper
        self._recorder.learn(lesson)
        for each in lesson.measured:
            (unlearned_px,) = self._first_mapper.map_traits(each.example.traits[None])
            self._outcomes.append(_Outcome(look.target_px, unlearned_px, each.error, each.belief))

    def _goes_on_in(self, frame: Frame) -> bool:
        first = self._glimpses[0].sample
        target_px = target_at(self._targets, frame)
        if target_px is None or frame.time_ms - first.time_ms >= MAX_LOOK_MS:
            return False
        return bool(np.linalg.norm(target_px - first.target_px) <= self._max_travel_px)


def check_units(targets_px: Array, gaze_px: Array, screen: Screen) -> None:
    """Raise `UserError` if the looks' targets (n, 2) are not in the screen's pixels. They would teach the wrong ones.

    `gaze_px` (n, 2) are by the profile alone. Both are centred first, since a change of posture shifts all gaze alike.
    """
    if len(targets_px) < MIN_LOOKS_TO_JUDGE:
        return
    targets = targets_px - np.median(targets_px, axis=0)
    gaze = gaze_px - np.median(gaze_px, axis=0)

    def is_far_better(other_targets: Array) -> bool:
        errors_px = (np.median(np.linalg.norm(gaze - each, axis=1)) for each in (other_targets, targets))
        with_other_px, as_given_px = errors_px
        return bool(with_other_px < MAX_ERROR_LEFT * as_given_px)

    if is_far_better(targets * (1, -1)):
        raise UserError("The eyes went up as the targets' y rose, but y must count downward from the screen's top.")
    reach = (targets_px.max(axis=0) / screen.size_px).max()
    if reach * MIN_SCALE_ERROR < 1 and is_far_better(targets / reach):
        raise UserError(
            f"The gaze moved about {1 / reach:.1f} times as far as the targets, "
            f"which must be in the pixels of the profile's {screen.resolution} screen."
        )
