"""Known looks from a dot that glides between targets, which the eyes follow a little late."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.learning.learner import Learner
from calibration.learning.look import KnownLook
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from models.geometry import Array

GLIDE_MS = 1000.0
LOOKS_PER_GLIDE = 4
LAGS_MS = range(0, 401, 10)
"""The lags that are tried. They include those of the screen and the camera."""


class Glide(NamedTuple):
    """One movement of the dot, and the frames that were filmed during it. Their own targets are not used."""

    start_px: Array
    end_px: Array
    start_ms: float
    samples: list[CalibrationSample]

    def places_px(self, lag_ms: float) -> Array:
        """Where the dot had been (frames, 2) this long before each frame."""
        elapsed_ms = np.array([sample.time_ms for sample in self.samples]) - self.start_ms - lag_ms
        return self.start_px + np.outer(share_of_way(elapsed_ms / GLIDE_MS), self.end_px - self.start_px)


def share_of_way(share_of_time: Array | float) -> Array:
    """How far the dot has come. It starts and stops gently, so that the eyes need not jump to catch up."""
    return (1 - np.cos(np.pi * np.clip(share_of_time, 0, 1))) / 2


def looks_along(glides: Sequence[Glide], person: PersonModel) -> list[KnownLook]:
    """A few looks from each glide, with the lag allowed for. `person` has been fitted to the still targets.

    Those in which the eyes were shut or elsewhere are left out, since the network will learn from all the rest.
    """
    glides = [glide for glide in glides if len(glide.samples) >= LOOKS_PER_GLIDE]
    if not glides:
        return []
    lag_ms = measure_lag_ms(glides, person)
    looks = []
    for glide in glides:
        places_px = glide.places_px(lag_ms)
        samples = [each._replace(target_px=place_px) for each, place_px in zip(glide.samples, places_px, strict=True)]
        for rows in np.array_split(np.arange(len(samples)), LOOKS_PER_GLIDE):
            looks.append(KnownLook.of("glide", [samples[row] for row in rows]))
    return Learner(person, looks).believed_looks


def measure_lag_ms(glides: Sequence[Glide], person: PersonModel) -> float:
    """The lag at which the gaze lies nearest to the dot. Distances are not squared, so that a blink counts little."""
    gaze_px = person.predict([sample.face for glide in glides for sample in glide.samples]).points_px

    def mean_distance_px(lag_ms: float) -> float:
        places_px = np.vstack([glide.places_px(lag_ms) for glide in glides])
        return float(np.linalg.norm(gaze_px - places_px, axis=1).mean())

    return float(min(LAGS_MS, key=mean_distance_px))
