"""A known look: a moment at which the person is thought to have been looking at a known place."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from calibration.sample import CalibrationSample
from models.geometry import Array

MAX_SAMPLES = 3
"""The frames that are kept of one look. Neighbouring frames share most of their error, so more add little."""

LookKind = Literal["dot", "glide", "cross", "click", "listed", "reported"]


class Trust(NamedTuple):
    """How good a kind of look is."""

    noise: float
    """The error of a real one, in radians."""
    stray_share: float
    """How often the person was looking somewhere else."""


TRUST: dict[LookKind, Trust] = {
    "dot": Trust(noise=0.012, stray_share=0.02),
    "glide": Trust(noise=0.02, stray_share=0.05),
    "cross": Trust(noise=0.03, stray_share=0.2),
    "click": Trust(noise=0.03, stray_share=0.15),
    "listed": Trust(noise=0.03, stray_share=0.15),  # In a file, which may hold any of the others.
    "reported": Trust(noise=0.03, stray_share=0.2),  # By a script, and most often at its fixation cross.
}


class KnownLook(NamedTuple):
    """The evidence of one look."""

    kind: LookKind
    samples: tuple[CalibrationSample, ...]
    sitting: int = 0
    """The calibration's own looks have 0, and each later sitting that learns anything has the next number."""

    @classmethod
    def of(cls, kind: LookKind, samples: list[CalibrationSample]) -> KnownLook:
        """The look that these frames show. It keeps a few of them, evenly spread."""
        parts = np.array_split(np.arange(len(samples)), min(len(samples), MAX_SAMPLES))
        return cls(kind, tuple(samples[part[len(part) // 2]] for part in parts))

    @property
    def time_ms(self) -> float:
        return float(np.mean([sample.time_ms for sample in self.samples]))

    @property
    def target_px(self) -> Array:
        """(2,): the mean place, if the target was moving."""
        return np.mean([sample.target_px for sample in self.samples], axis=0)


def last_sitting_of(looks: Iterable[KnownLook]) -> int:
    """The latest sitting that any of these looks is from, or 0 if there are none."""
    return max((look.sitting for look in looks), default=0)
