"""Fits the geometry to a calibration: robustly, and with as much freedom as that calibration can bear.

Each Gauss-Newton step is solved under many priors, from tight to loose. Their solutions are averaged
by how well each predicts whole targets that it was not given.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from calibration.mapping.groups import Groups, equal_shares, group_medians
from calibration.mapping.rays import HEAD_GAIN, RayModel, cues, fuse, priors
from calibration.screen import Screen
from models.geometry import Array
from models.observe import Observation

STEPS = 5
STIFF_STEPS = 2
"""The first steps use a tight prior, so that bad frames stand out instead of bending the fit."""
NOISES_MM = (5.0, 10.0, 20.0, 40.0)
LOOSENESSES = (0.5, 1.0)
CANDIDATES = np.array(list(product(NOISES_MM, NOISES_MM, LOOSENESSES)))
"""A target's expected error across and down, and a factor on the spreads of the gains."""
STIFF = np.equal(CANDIDATES, (20.0, 20.0, 0.5)).all(axis=1).astype(float)
DISAGREEMENT_ALLOWANCE = 3.0
"""How much more the two eyes may differ from each other than their fused point from the target."""
TEMPERATURE = 4.0
FRAME_REJECTION, TARGET_REJECTION = 4.5, 8.0
"""In robust standard deviations, from the target's other frames and from the fit. A whole target is dear to lose."""
MIN_SCATTER_MM = 12.0
NUDGE = 1e-4


class Fit(NamedTuple):
    model: RayModel
    weights: Array
    """How much each frame counted: 0 for a blink or a look elsewhere."""
    held_out_misses_mm: Array
    """Target less point for each frame, had its group been left out."""


def fit_geometry(observed: Observation, targets_mm: Array, groups: Groups, screen: Screen) -> Fit:
    mean, spread = priors(screen, float(np.median(observed.expected_error_deg)))
    shares = equal_shares(groups)
    resting = np.average(cues(observed), axis=0, weights=shares)
    scores, nudges = np.zeros(len(mean)), NUDGE * np.eye(len(mean) + 1, len(mean), -1)
    held_out = np.zeros_like(targets_mm)
    for step in range(STEPS):
        eyes = RayModel(mean + spread * (scores + nudges), resting).eye_points_mm(observed)
        errors = np.concatenate([fuse(eyes, observed) - targets_mm, eyes[..., 0, :] - eyes[..., 1, :]], axis=-1)
        jacobian = ((errors[1:] - errors[0]) / NUDGE).transpose(2, 1, 0)
        misses = -errors[0, :, :2]
        if step == 0:
            misses = misses - np.median(misses, axis=0)
        elif step > 1:
            misses = (misses + held_out) / 2
        weights = shares * _trust(misses, groups)
        weights *= (groups.max() + 1) / weights.sum()
        solutions, held_out_misses = _solve(jacobian, jacobian @ scores - errors[0].T, weights, groups)
        evidence = -(groups.max() + 1) / 2 * np.log(weights @ held_out_misses**2 + 1e-9).sum(axis=1)
        belief = STIFF if step < STIFF_STEPS else softmax(evidence / TEMPERATURE)
        scores, held_out = belief @ solutions, np.tensordot(belief, held_out_misses, 1)
    return Fit(RayModel((mean + spread * scores)[None], resting), weights, held_out)


def _trust(misses_mm: Array, groups: Groups) -> Array:
    """Tukey's biweight. It must reach zero: a blink lies so far out that any weight would flatten the gains."""
    scatter = np.maximum(1.48 * np.median(np.abs(misses_mm), axis=0), MIN_SCATTER_MM)
    usual_mm = group_medians(misses_mm, groups)[groups]

    def biweight(distances_mm: Array, rejection: float) -> Array:
        return np.maximum(1 - ((distances_mm / scatter) ** 2).sum(axis=1) / rejection**2, 0) ** 2

    return biweight(misses_mm - usual_mm, FRAME_REJECTION) * biweight(misses_mm, TARGET_REJECTION)


def _solve(jacobian: Array, wanted: Array, weights: Array, groups: Groups) -> tuple[Array, Array]:
    """Each candidate's solution (candidates, parameters), and its misses with each group left out in turn.

    `jacobian` is (4, frames, parameters) and `wanted` (4, frames): the point's x and y, then the eyes' disagreement.
    """
    weighted = (jacobian * weights[:, None]).transpose(0, 2, 1)
    members = [groups == group for group in range(groups.max() + 1)]
    precisions = np.hstack([CANDIDATES[:, :2], CANDIDATES[:, :2] * DISAGREEMENT_ALLOWANCE]) ** -2.0
    curvatures = np.tensordot(precisions, [weighted[..., rows] @ jacobian[:, rows] for rows in members], (1, 1))
    pulls = np.tensordot(precisions, [weighted[..., rows] @ wanted[:, rows, None] for rows in members], (1, 1))
    prior = np.ones((len(CANDIDATES), jacobian.shape[2]))
    prior[:, HEAD_GAIN.start :] = CANDIDATES[:, 2:] ** -2.0
    curvature, pull = curvatures.sum(axis=1) + prior[:, None] * np.eye(prior.shape[1]), pulls.sum(axis=1)
    without = np.linalg.solve(curvature[:, None] - curvatures, pull[:, None] - pulls)[..., 0]
    predicted = np.einsum("afp,cfp->cfa", jacobian[:2], without[:, groups])
    return np.linalg.solve(curvature, pull)[..., 0], wanted[:2].T - predicted
