"""Keeps an adapted network's reading of the lids as it was.

Adapting shows the network only open eyes, after which it reads shut ones as half open, and blinks are missed. So both
networks are shown the person's eyes with the lids drawn down, and a linear correction takes out their difference:

    opening = the adapted network's opening + features · slopes + offset
"""

from dataclasses import dataclass

import numpy as np

from models.adaptation.vary import lower_lid, vary
from models.geometry import Array, Image
from models.network import EyeEstimates, GazeNetwork, LabelledEyes

PAIRS = 200
LOWERED_SHARE = 0.6
MAX_LOWERING_PX = 14
RIDGE = 0.003
"""As a share of the features' whole variance."""


@dataclass(frozen=True)
class LidCorrection:
    """The correction for one adapted network."""

    slopes_mm: Array
    """(features,)"""
    offset_mm: float

    @classmethod
    def fit(cls, original: GazeNetwork, adapted: GazeNetwork, eyes: LabelledEyes) -> LidCorrection:
        """By ridge regression, on copies of the eyes that it was adapted to."""
        rng = np.random.default_rng(0)
        pairs = rng.integers(len(eyes.patches), size=PAIRS)
        lowerings_px = rng.uniform(0, MAX_LOWERING_PX, PAIRS) * (rng.random(PAIRS) < LOWERED_SHARE)
        shown = zip(eyes.patches[pairs], lowerings_px, strict=True)
        patches: Image = np.array([[vary(lower_lid(patch, px), rng) for patch in pair] for pair, px in shown])
        wanted = original.infer(patches, eyes.head[pairs])
        found = adapted.infer(patches, eyes.head[pairs])

        differences_mm = (wanted.opening_mm - found.opening_mm).ravel()
        features = found.features.reshape(len(differences_mm), -1).astype(float)
        centred = features - features.mean(axis=0)
        gram = centred.T @ centred
        ridge = RIDGE * gram.trace() + 1e-9
        slopes_mm = np.linalg.solve(gram + ridge * np.eye(len(gram)), centred.T @ differences_mm)
        return cls(slopes_mm, float(differences_mm.mean() - features.mean(axis=0) @ slopes_mm))

    def apply(self, estimates: EyeEstimates) -> EyeEstimates:
        """The adapted network's estimates, with their openings corrected."""
        correction_mm = estimates.features @ self.slopes_mm + self.offset_mm
        return estimates._replace(opening_mm=estimates.opening_mm + correction_mm)
