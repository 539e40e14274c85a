"""Makes training people vary more than the simulated ones, so that real eyes fall inside what the network has seen."""

from dataclasses import replace

import numpy as np

from training.render.lids import LidShape
from training.render.person import Person

NARROW_SHARE = 0.3
"""The share of people whose eyes are narrowed from above and from below."""
CORNER_FOLLOW_MM = 3.0
"""The most that the outer corners rise for each radian that the eyes do."""


def vary(person: Person, rng: np.random.Generator) -> Person:
    """The person with longer eyes, some of them narrow, lids that follow less, finer lashes and slipped glasses."""
    lids = _vary_lids(person.lids, rng)
    glasses = person.glasses
    if glasses:
        glasses = glasses._replace(centre_y_mm=glasses.centre_y_mm + rng.exponential(2))
    return replace(person, lids=lids, glasses=glasses, lash_opacity=person.lash_opacity * rng.uniform(0.5, 1))


def pull_lids(person: Person, smile_mm: float, eye_pitch: float, rng: np.random.Generator) -> Person:
    """The person in one frame, with what a smile and the eyes' own pitch do to the skin round them.

    A smile that lifts the lower lids by `smile_mm` also bunches the skin under them, and lifts the outer corners.
    """
    corner_rise_mm = rng.uniform(0, 0.4) * smile_mm + rng.uniform(0, CORNER_FOLLOW_MM) * eye_pitch
    bulge_mm = rng.uniform(0, 0.6) * smile_mm
    groove = rng.uniform(0, 0.4) * smile_mm
    left, right = (
        lids._replace(
            outer_up_mm=lids.outer_up_mm + corner_rise_mm,
            roll_bulge_mm=lids.roll_bulge_mm + bulge_mm,
            bag_strength=lids.bag_strength + groove,
        )
        for lids in person.lids
    )
    return replace(person, lids=(left, right))


def _vary_lids(both: tuple[LidShape, LidShape], rng: np.random.Generator) -> tuple[LidShape, LidShape]:
    """Both eyes get the same changes."""
    narrowing_mm = rng.uniform(0.3, 1.3) if rng.random() < NARROW_SHARE else 0.0
    corners_up_mm = rng.normal(-0.7, 0.5)
    shifts_mm = {
        "inner_out_mm": rng.normal(-0.5, 0.7),
        "outer_out_mm": rng.normal(1.1, 0.7),
        "inner_up_mm": corners_up_mm,
        "outer_up_mm": corners_up_mm,
        "upper_rest_mm": rng.normal(0.3, 0.6) - narrowing_mm,
        "lower_rest_mm": rng.normal(0.1, 0.5) + narrowing_mm / 2,
        "front_mm": rng.normal(-0.2, 0.3),
    }
    factors = {
        "upper_follow": rng.uniform(0.7, 1.05),
        "lower_follow": rng.uniform(0.5, 1.2),
        "upper_line_width_mm": rng.uniform(0.5, 1.4),
        "upper_line_darkness": rng.uniform(0.7, 1),
    }

    def change(lids: LidShape) -> LidShape:
        shifted = {name: getattr(lids, name) + shift_mm for name, shift_mm in shifts_mm.items()}
        scaled = {name: getattr(lids, name) * factor for name, factor in factors.items()}
        return lids._replace(**shifted, **scaled)

    left, right = both
    return change(left), change(right)
