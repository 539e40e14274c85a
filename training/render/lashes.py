"""Eyelashes: short curves that grow from the lids' margins. `lids.py` gives the coordinates."""

from typing import NamedTuple

import numpy as np

from models.geometry import Array
from training.render.compiler import compiled
from training.render.lids import LidPose, LidShape, lid_front_mm, margins_at

UPPER = 1
LOWER = -1
POINTS_PER_LASH = 3
CURL = 0.5
"""The radians by which a lash bends away from the eye between its two halves."""
RISE_PER_MM = 0.11
"""The radians by which upper lashes tip up for each millimetre that their lid lifts."""
LOWER_RISE = -0.6
"""The angle over the horizontal, in radians, at which every lower lash leaves its lid."""


class Lashes(NamedTuple):
    """The lashes of one eye, which the other mirrors. Each field is (lashes,)."""

    along: Array
    length_mm: Array
    rise: Array
    """The angle over the horizontal, in radians, at which an upper lash leaves a lid that is at rest."""
    lid: Array
    """`UPPER` or `LOWER`."""


def sample_lashes(rng: np.random.Generator) -> Lashes:
    """Many long lashes on the upper lid, and a few short ones on the lower."""
    length_mm = rng.uniform(2.5, 7)
    rise = rng.uniform(-0.7, 0.25)
    # The bounds of each lash's values, in the order of the fields of `Lashes`.
    upper = rng.uniform(
        low=[0.12, 0.6 * length_mm, rise - 0.2, UPPER],
        high=[1, length_mm, rise + 0.2, UPPER],
        size=(rng.integers(50, 130), len(Lashes._fields)),
    )
    lower = rng.uniform(
        low=[0.3, 0.2 * length_mm, 0, LOWER],
        high=[1, 0.4 * length_mm, 0, LOWER],
        size=(rng.integers(0, 25), len(Lashes._fields)),
    )
    return Lashes._make(np.vstack([upper, lower]).T)


@compiled
def lash_curves_mm(shape: LidShape, pose: LidPose, lashes: Lashes) -> Array:
    """The root, middle and tip of each lash (lashes, 3 points, 3), as (out, up, front)."""
    curves_mm = np.empty((len(lashes.along), POINTS_PER_LASH, 3))
    for index, along in enumerate(lashes.along):
        out_mm = shape.inner_out_mm + along * (shape.outer_out_mm - shape.inner_out_mm)
        margins = margins_at(shape, pose, out_mm)
        if lashes.lid[index] == UPPER:
            up_mm = margins.upper_mm + 0.3
            rise = lashes.rise[index] + RISE_PER_MM * (pose.upper_mm - shape.upper_rest_mm)
            curl = CURL
        else:
            up_mm = margins.lower_mm - 0.9
            rise = LOWER_RISE
            curl = -CURL
        front_mm = lid_front_mm(shape, out_mm, up_mm)

        length_mm = lashes.length_mm[index]
        scatter = 0.3 * np.sin(40 * length_mm)  # The length is random, so this is as good as another draw.
        fan = along - 0.35 + scatter
        step_mm = length_mm / (POINTS_PER_LASH - 1)
        for point_mm in curves_mm[index]:
            point_mm[0] = out_mm
            point_mm[1] = up_mm
            point_mm[2] = front_mm
            out_mm += step_mm * fan
            up_mm += step_mm * np.sin(rise)
            front_mm += step_mm * np.cos(rise)
            rise += curl
    return curves_mm
