"""One simulated person: everything about them that stays the same from frame to frame."""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array
from training.render.eyeball import Eyeball, sample_eyeball
from training.render.glasses import Glasses, sample_glasses
from training.render.head import sample_head
from training.render.lashes import Lashes, sample_lashes
from training.render.lids import LidShape, sample_lids
from training.render.relief import Relief, flatten_head
from training.render.skin import paint_face, sample_skin_tone

WHOLE_HEAD_MM = -135.0, 165.0
"""The top and bottom of the relief, as y in the head's frame."""
EYE_BAND_MM = -36.0, 36.0
"""As much of it as eye patches need."""
SIDES = 1.0, -1.0
"""The sign of x at the person's left eye and at their right."""
GLASSES_SHARE = 0.35


@dataclass(frozen=True)
class Person:
    """A painted relief of a face, and its eyes. Eye 0 is the person's left, and eye 1 their right."""

    relief: Relief
    albedo: Array
    """(rows, columns, 3), for the relief's cells."""
    gloss: float
    """The strength of the skin's highlights."""
    pupil_distance_mm: float
    lids: tuple[LidShape, LidShape]
    eyeball: Eyeball
    lashes: Lashes
    lash_opacity: float
    glasses: Glasses | None

    def pivot_mm(self, eye: int) -> Array:
        """The point (3,) about which an eyeball turns, in the head's frame."""
        return np.array([SIDES[eye] * self.pupil_distance_mm / 2, 0, 0])

    def from_eye(self, eye: int, out_up_front_mm: Array) -> Array:
        """Points (..., 3) round an eye, as `lids.py` measures them, in the head's frame."""
        return self.pivot_mm(eye) + out_up_front_mm * [SIDES[eye], -1, -1]


def sample_person(rng: np.random.Generator, band_mm: tuple[float, float] = WHOLE_HEAD_MM) -> Person:
    """A random adult. Only the face from the top of `band_mm` to its bottom is built."""
    pupil_distance_mm = rng.normal(63, 3)
    head = sample_head(rng, pupil_distance_mm)
    relief = flatten_head(rng, head, pupil_distance_mm, band_mm)
    skin_tone = sample_skin_tone(rng)
    left_lids = sample_lids(rng)
    right_lids = left_lids._replace(
        upper_rest_mm=left_lids.upper_rest_mm + rng.normal(0, 0.3),
        crease_height_mm=left_lids.crease_height_mm + rng.normal(0, 0.4),
    )
    return Person(
        relief=relief,
        albedo=paint_face(rng, relief, skin_tone, pupil_distance_mm, head.mouth_y_mm),
        gloss=rng.uniform(0.01, 0.16),
        pupil_distance_mm=pupil_distance_mm,
        lids=(left_lids, right_lids),
        eyeball=sample_eyeball(rng, skin_tone),
        lashes=sample_lashes(rng),
        lash_opacity=rng.uniform(0.3, 1.0),
        glasses=sample_glasses(rng, pupil_distance_mm) if rng.random() < GLASSES_SHARE else None,
    )
