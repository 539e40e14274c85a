"""A frame's traits: the few numbers from which the refinement corrects its point.

They are all that is needed to map a frame again later. The eyes' appearance is among them only as 96 random mixtures of
its 400-odd numbers, so they hold no picture.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from calibration.mapping.embedding import BLOCK_PX, appearance_parts
from calibration.mapping.exemplars import weighted_spread
from calibration.mapping.rays import Cues
from models.geometry import Array, midpoint
from models.observe import Observation

POINT = slice(0, 2)
"""The point before refinement, from the screen's centre, over the eyes' distance. So it is nearly an angle."""
HEAD = slice(2, 4)
"""The head's pitch and yaw."""
POSITION = slice(4, 7)
"""The head's direction from the camera, across and down, and the log of its distance."""
EYE_PART = slice(7, 9)
"""The part of the point that is due to the eyes' turn in the head."""
CUES = slice(9, 21)
"""Both eyes' `EYE_CUES`."""
APPEARANCE = slice(21, 117)
POSE = slice(HEAD.start, POSITION.stop)
TRAIT_COUNT = APPEARANCE.stop
OF_THE_EYES = slice(EYE_PART.start, TRAIT_COUNT)
WHITE_BLOCK = 255 * BLOCK_PX**2


@dataclass(frozen=True)
class TraitReader:
    """Gives frames' traits. Apart from the point, each is measured from its mean during one calibration."""

    distance_mm: float
    mixing: Array
    """(n, 96): from an appearance of n numbers to its traits. On average it keeps distances as they are."""
    mean: Array
    """(traits,)"""

    @classmethod
    def fit(
        cls, observed: Observation, eye_parts_mm: Array, weights: Array, distance_mm: float, feature_weight: float
    ) -> TraitReader:
        """Fit to a calibration's frames. The network's features are scaled to a spread of `feature_weight`."""
        blocks, features = appearance_parts(observed)
        block_scale = 1 / WHITE_BLOCK
        feature_scale = feature_weight / weighted_spread(features, weights)
        scales = np.repeat([block_scale, feature_scale], [blocks.shape[1], features.shape[1]])
        mixing = scales[:, None] * _random_projection(len(scales), APPEARANCE.stop - APPEARANCE.start)

        uncentred = cls(distance_mm, mixing, mean=np.zeros(TRAIT_COUNT))
        no_points_mm = np.zeros_like(eye_parts_mm)
        none_hidden = np.zeros(len(weights))
        traits = uncentred.read(observed, np.hstack([blocks, features]), no_points_mm, eye_parts_mm, none_hidden)
        return cls(distance_mm, mixing, np.average(traits, axis=0, weights=weights))

    def read(
        self, observed: Observation, appearances: Array, points_mm: Array, eye_parts_mm: Array, hidden: Array
    ) -> Array:
        """The traits (frames, traits). As far as either eye is `hidden` (frames,), only those of the head are kept."""
        head_mm = midpoint(observed.origins_camera_mm)
        depths_mm = head_mm[:, 2:]
        parts = [
            points_mm / self.distance_mm,
            midpoint(observed.head),
            head_mm[:, :2] / depths_mm,
            np.log(depths_mm),
            eye_parts_mm / self.distance_mm,
            Cues.of(observed).eye.reshape(len(points_mm), -1),
            appearances @ self.mixing,
        ]
        traits = np.concatenate(parts, axis=1) - self.mean
        traits[:, OF_THE_EYES] *= 1 - hidden[:, None]
        return traits


@cache
def _random_projection(inputs: int, outputs: int) -> Array:
    """A matrix (inputs, outputs) that is the same at every call, and on average keeps a vector's length."""
    orthonormal, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(inputs, outputs)))
    return orthonormal * np.sqrt(inputs / outputs)
