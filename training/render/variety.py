"""Makes training people vary more than the simulated ones, so that real eyes fall inside what the network has seen."""

from dataclasses import replace

import numpy as np

from training.render.lids import LidShape
from training.render.person import Person


def vary(person: Person, rng: np.random.Generator) -> Person:
    """The person with longer and more open eyes, lids that follow less, finer lashes, and glasses that have slipped."""
    lids = _vary_lids(person.lids, rng)
    glasses = person.glasses
    if glasses:
        glasses = glasses._replace(centre_y_mm=glasses.centre_y_mm + rng.exponential(2))
    return replace(person, lids=lids, glasses=glasses, lash_opacity=person.lash_opacity * rng.uniform(0.5, 1))


def _vary_lids(both: tuple[LidShape, LidShape], rng: np.random.Generator) -> tuple[LidShape, LidShape]:
    """Both eyes get the same changes."""
    shifts_mm = {
        "inner_out_mm": rng.normal(-0.5, 0.7),
        "outer_out_mm": rng.normal(1.1, 0.7),
        "upper_rest_mm": rng.normal(0.2, 0.5),
        "lower_rest_mm": rng.normal(0, 0.4),
        "front_mm": rng.normal(-0.2, 0.3),
    }
    factors = {
        "upper_follow": rng.uniform(0.7, 1.05),
        "lower_follow": rng.uniform(0.7, 1.2),
        "upper_line_width_mm": rng.uniform(0.5, 1.1),
        "upper_line_darkness": rng.uniform(0.7, 1),
    }

    def change(lids: LidShape) -> LidShape:
        shifted = {name: getattr(lids, name) + shift_mm for name, shift_mm in shifts_mm.items()}
        scaled = {name: getattr(lids, name) * factor for name, factor in factors.items()}
        return lids._replace(**shifted, **scaled)

    left, right = both
    return change(left), change(right)
