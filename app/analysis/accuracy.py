"""Which of a recording's validations say how accurate that recording is.

A profile carries the validation from when it was made, which says little of a later sitting or of other weights.
"""

import math
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np

from app.storage.recording import Recording, RecordingInfo
from calibration.screen import Screen
from calibration.validation.quality import TargetQuality, measure_targets
from calibration.validation.result import Validation

SAME_SITTING_H = 1.0
"""A validation from longer than this before a recording began belongs to an earlier sitting."""


class Accuracy(NamedTuple):
    """What is known of one recording's accuracy."""

    taken: Literal["before", "after"] | None
    """Which is the first validation that holds for the recording. None if neither does."""
    validations: list[Validation]
    """Those that hold. If none does, this has the profile's old one."""
    started: datetime
    screen: Screen

    @property
    def reported(self) -> Validation:
        """The validation whose figures and date are given."""
        return self.validations[0]

    @property
    def age_h(self) -> float | None:
        """How long before the recording began the `reported` one was measured, if that is known."""
        return _age_h(self.reported, self.started)

    @property
    def current_deg(self) -> float | None:
        """The accuracy of the first validation that holds. None if none does, or if it has no figure."""
        return self.reported.accuracy_deg if self.taken else None

    @property
    def earlier_deg(self) -> float | None:
        """The profile's old accuracy, where no validation holds."""
        return None if self.taken else self.reported.accuracy_deg

    @property
    def worst_deg(self) -> float | None:
        """The worse accuracy of the `validations`, or None if one has no figure."""
        known_deg = [each.accuracy_deg for each in self.validations if each.accuracy_deg is not None]
        return max(known_deg) if len(known_deg) == len(self.validations) else None

    @property
    def is_poor(self) -> bool:
        """Whether any of the `validations` has that verdict."""
        return any(validation.verdict == "poor" for validation in self.validations)

    def measure_targets(self) -> list[TargetQuality]:
        """The quality at each target of the first validation that holds. It is empty if none does."""
        if self.taken is None:
            return []
        return measure_targets(self.reported.targets, self.screen, self.reported.distance_mm)


def accuracy_of(info: RecordingInfo) -> Accuracy:
    """Judge a recording's validations. One that has no date, as in recordings from 0.2.0, is taken to hold."""
    before = info.validation
    after = [info.validation_after] if info.validation_after else []
    is_recent = (_age_h(before, info.started) or 0) <= SAME_SITTING_H
    if is_recent and before.model_sha256 in (None, info.model_sha256):
        return Accuracy("before", [before, *after], info.started, info.screen)
    if after:
        return Accuracy("after", after, info.started, info.screen)
    return Accuracy(None, [before], info.started, info.screen)


def running_accuracy_deg(recording: Recording) -> float | None:
    """The mean of a recording's running accuracy, over the time for which it has one. None if it has none."""
    looks = [look for look in recording.looks if math.isfinite(look.accuracy_deg)]
    length_ms = recording.times_ms.max(initial=0)
    held_ms = np.diff(np.clip([look.time_ms for look in looks], 0, length_ms), append=length_ms)
    if not held_ms.any():
        return None
    return float(np.average([look.accuracy_deg for look in looks], weights=held_ms))


def current_accuracy_deg(recording: Recording) -> float | None:
    """The worst of a recording's running accuracy and of the validations that hold for it. None if it has neither."""
    accuracy = accuracy_of(recording.info)
    validated_deg = [validation.accuracy_deg for validation in accuracy.validations] if accuracy.taken else []
    return max((each for each in (*validated_deg, running_accuracy_deg(recording)) if each is not None), default=None)


def is_median_of_samples(validation: Validation) -> bool:
    """Whether its accuracy is the median error of single samples, and not the mean offset at its targets.

    Up to 0.2.0, which did not name the weights, every accuracy was a mean offset.
    """
    return validation.method == "targets left out" and validation.model_sha256 is not None


def describe_age(age_h: float) -> str:
    """When a validation was measured, counted from the start of a recording, such as "3 min before"."""
    hours = abs(age_h)
    side = "before" if age_h >= 0 else "after"
    if hours < 2:
        return f"{hours * 60:.0f} min {side}"
    if hours < 48:
        return f"{hours:.0f} h {side}"
    return f"{hours / 24:.0f} days {side}"


def date_measured(validation: Validation | None) -> str | None:
    """When a validation was measured, in ISO 8601, if there is one and it says."""
    if validation is None or validation.measured is None:
        return None
    return validation.measured.isoformat(timespec="seconds")


def _age_h(validation: Validation, started: datetime) -> float | None:
    if validation.measured is None:
        return None
    return (started.timestamp() - validation.measured.timestamp()) / 3600
