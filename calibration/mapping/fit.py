"""Fits the geometry to a calibration: robustly, and with as much freedom as that calibration can bear.

The parameters are handled as z-scores, θ = prior mean + prior spread × z. Each frame has four residuals: the target
less the fused point, across and down, and the difference between the two eyes' points, across and down. A candidate
fit minimises

    Σ_frames weight × Σ_residuals (residual / noise)²  +  Σ_parameters (z / looseness)²

for one choice of the noises and of the gains' looseness. No one choice suits both clean and sloppy calibrations, so
each Gauss-Newton step solves many candidates, and averages them by how well each predicts whole groups of frames that
it was not given. The weights are Tukey's, and drop the frames in which the person blinked or looked elsewhere.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from calibration.mapping.groups import Groups, count_groups, equal_shares, group_masks, group_medians
from calibration.mapping.priors import PriorVectors, geometry_priors
from calibration.mapping.rays import Cues, RayModel, RayParameters, fuse_eyes
from calibration.mapping.settings import MapperSettings
from calibration.screen import Screen
from models.geometry import Array
from models.observe import Observation

GAUSS_NEWTON_STEPS = 5
STIFF_STEPS = 2
"""The first steps use only the `STIFF` candidate, so that bad frames stand out instead of bending the fit."""
FINITE_DIFFERENCE = 1e-4
"""The step in z by which the Jacobian is measured."""
MAD_TO_SIGMA = 1.48
"""For Gaussian noise, the standard deviation over the median absolute deviation."""
POINT = slice(0, 2)
"""The residuals that measure the fused point. The other two measure the eyes' disagreement."""


class Candidate(NamedTuple):
    """One guess at how noisy a calibration is, and at how far its gains may leave their priors."""

    noise_across_mm: float
    noise_down_mm: float
    looseness: float


STIFF = Candidate(noise_across_mm=20.0, noise_down_mm=20.0, looseness=0.5)


class GeometryFit(NamedTuple):
    """A fitted geometry, and what the fit found out about each frame."""

    model: RayModel
    weights: Array
    """(frames,): how much each frame counted, which is 0 for a blink or a look elsewhere."""
    held_out_residuals_mm: Array
    """(frames, 2): the target less the point, had the frame's group been left out."""


class _Linearized(NamedTuple):
    """The model near the current z-scores."""

    residuals_mm: Array
    """(4, frames)"""
    jacobian: Array
    """(4, frames, parameters): how much each residual falls as each z-score rises."""


class _Solutions(NamedTuple):
    """The outcome of one step under each candidate."""

    z_scores: Array
    """(candidates, parameters)"""
    held_out_residuals_mm: Array
    """(candidates, frames, 2)"""


def fit_geometry(
    observed: Observation, targets_mm: Array, groups: Groups, screen: Screen, settings: MapperSettings
) -> GeometryFit:
    """Fit the geometry to frames of someone who was shown `targets_mm` (frames, 2)."""
    priors = geometry_priors(screen, float(np.median(observed.expected_error_deg)))
    resting = Cues.of(observed).average(equal_shares(groups))
    noises_mm = settings.target_noises_mm
    all_candidates = [Candidate(*choice) for choice in product(noises_mm, noises_mm, settings.gain_loosenesses)]

    z_scores: Array = np.zeros(len(priors.mean))
    held_out_mm: Array = np.zeros_like(targets_mm)
    for step in range(GAUSS_NEWTON_STEPS):
        linearized = _linearize(z_scores, priors, resting, observed, targets_mm)
        suspicion_mm = _residuals_to_judge(step, linearized.residuals_mm[POINT].T, held_out_mm)
        weights = _tukey_weights(suspicion_mm, groups, settings)
        candidates = [STIFF] if step < STIFF_STEPS else all_candidates
        solutions = _solve_each_candidate(candidates, linearized, z_scores, weights, groups, priors, settings)
        belief = _believe_by_held_out_error(solutions, weights, groups, settings)
        z_scores = belief @ solutions.z_scores
        held_out_mm = np.tensordot(belief, solutions.held_out_residuals_mm, axes=1)
    return GeometryFit(_model(z_scores[None], priors, resting), weights, held_out_mm)


def _model(z_scores: Array, priors: PriorVectors, resting: Cues) -> RayModel:
    return RayModel(RayParameters.unpack(priors.mean + priors.spread * z_scores), resting)


def _linearize(
    z_scores: Array, priors: PriorVectors, resting: Cues, observed: Observation, targets_mm: Array
) -> _Linearized:
    """By finite differences: the current model is run beside a copy for each parameter, with that one nudged."""
    nudged = z_scores + FINITE_DIFFERENCE * np.eye(len(z_scores))
    eye_points_mm = _model(np.vstack([z_scores, nudged]), priors, resting).eye_points_mm(observed)
    off_target_mm = targets_mm - fuse_eyes(eye_points_mm, observed.reliability)
    disagreement_mm = eye_points_mm[..., 1, :] - eye_points_mm[..., 0, :]
    residuals_mm = np.concatenate([off_target_mm, disagreement_mm], axis=-1)  # (models, frames, 4)
    current_mm = residuals_mm[0]
    jacobian = (current_mm - residuals_mm[1:]) / FINITE_DIFFERENCE
    return _Linearized(current_mm.T, jacobian.transpose(2, 1, 0))


def _residuals_to_judge(step: int, residuals_mm: Array, held_out_mm: Array) -> Array:
    """The residuals (frames, 2) by which outliers are found at this step."""
    if step == 0:
        # Nothing is fitted yet, so all frames share an offset that is no fault of theirs.
        return residuals_mm - np.median(residuals_mm, axis=0)
    if step < STIFF_STEPS:
        return residuals_mm
    # A loose fit can bend toward a bad target and hide it, which the held-out residuals do not.
    return (residuals_mm + held_out_mm) / 2


def _tukey_weights(residuals_mm: Array, groups: Groups, settings: MapperSettings) -> Array:
    """Each frame's weight (frames,), scaled so that an average group weighs one.

    The weights must reach zero: a blink lies so far out that any weight at all would flatten the gains.
    """
    sigma_mm = np.maximum(MAD_TO_SIGMA * np.median(np.abs(residuals_mm), axis=0), settings.min_scatter_mm)

    def biweight(distances_mm: Array, rejection_sigmas: float) -> Array:
        squared_sigmas = ((distances_mm / sigma_mm) ** 2).sum(axis=1)
        return np.maximum(1 - squared_sigmas / rejection_sigmas**2, 0) ** 2

    from_own_group_mm = residuals_mm - group_medians(residuals_mm, groups)[groups]
    agrees_with_group = biweight(from_own_group_mm, settings.frame_rejection_sigmas)
    agrees_with_fit = biweight(residuals_mm, settings.target_rejection_sigmas)
    weights = equal_shares(groups) * agrees_with_group * agrees_with_fit
    return weights * count_groups(groups) / weights.sum()


def _solve_each_candidate(
    candidates: list[Candidate],
    linearized: _Linearized,
    z_scores: Array,
    weights: Array,
    groups: Groups,
    priors: PriorVectors,
    settings: MapperSettings,
) -> _Solutions:
    """Solve the normal equations, Hessian · z = gradient, with all groups and then without each.

    Both sides are sums over the groups, so leaving one out is a subtraction and needs no new pass over the frames.
    """
    jacobian = linearized.jacobian
    residuals_at_prior_mm = linearized.residuals_mm + jacobian @ z_scores  # (4, frames), were every z-score zero

    weighted = (jacobian * weights[:, None]).transpose(0, 2, 1)  # (4, parameters, frames)
    masks = group_masks(groups)
    hessian_terms = [weighted[..., members] @ jacobian[:, members] for members in masks]
    gradient_terms = [weighted[..., members] @ residuals_at_prior_mm[:, members, None] for members in masks]

    residual_precisions = np.array([_residual_precisions(candidate, settings) for candidate in candidates])
    group_hessians = np.tensordot(residual_precisions, hessian_terms, axes=(1, 1))  # (candidates, groups, p, p)
    group_gradients = np.tensordot(residual_precisions, gradient_terms, axes=(1, 1))  # (candidates, groups, p, 1)
    prior_hessians = np.array([_prior_hessian(candidate, priors) for candidate in candidates])
    hessians = group_hessians.sum(axis=1) + prior_hessians
    gradients = group_gradients.sum(axis=1)

    with_all = np.linalg.solve(hessians, gradients)[..., 0]
    without_each = np.linalg.solve(hessians[:, None] - group_hessians, gradients[:, None] - group_gradients)[..., 0]
    without_own_group = without_each[:, groups]  # (candidates, frames, parameters)
    explained_mm = np.einsum("afp,cfp->cfa", jacobian[POINT], without_own_group)
    return _Solutions(with_all, residuals_at_prior_mm[POINT].T - explained_mm)


def _residual_precisions(candidate: Candidate, settings: MapperSettings) -> Array:
    """One over the variance (4,) of each of a frame's residuals."""
    point_noises_mm = np.array([candidate.noise_across_mm, candidate.noise_down_mm])
    disagreement_noises_mm = point_noises_mm * settings.disagreement_allowance
    return np.concatenate([point_noises_mm, disagreement_noises_mm]) ** -2.0


def _prior_hessian(candidate: Candidate, priors: PriorVectors) -> Array:
    """One over the variance of each z-score, on a diagonal (parameters, parameters)."""
    return np.diag(np.where(priors.is_gain, candidate.looseness**-2.0, 1.0))


def _believe_by_held_out_error(
    solutions: _Solutions, weights: Array, groups: Groups, settings: MapperSettings
) -> Array:
    """Each candidate's share (candidates,), from the Gaussian likelihood of its held-out residuals on each axis."""
    sums_of_squares = weights @ solutions.held_out_residuals_mm**2 + 1e-9  # (candidates, 2)
    log_likelihoods = -count_groups(groups) / 2 * np.log(sums_of_squares).sum(axis=1)
    return softmax(log_likelihoods / settings.temperature)
