"""What a batch costs: the variant's loss from the paper and, unless the recipe is plain, four terms for the app.

loss = the paper's + WITHIN_PERSON_WEIGHT × the error that is left without the person's constant offset
                   + LEFT_OUT_WEIGHT × the error that is left after a calibration on their other frames
                   + OPENING_WEIGHT × the error in the eyes' opening
                   + EXPECTED_ERROR_WEIGHT × how badly the network foresaw its own error
"""

from typing import NamedTuple

from torch import Tensor

from training.datasets.pairs import VISIBLE_OPENING_MM
from training.fitting.batches import FRAMES_PER_GROUP, Batch
from training.fitting.calibrated import left_out_loss, within_person_loss
from training.fitting.losses import angular_error, asymmetric_loss, coupled_losses
from training.network.arenet import OPENING_SCALE_MM, Estimate
from training.network.recipe import Recipe, Variant

EVALUATION_WEIGHT = 0.5
"""On E-Net's loss, beside AR-Net's."""
WITHIN_PERSON_WEIGHT = 1.5
LEFT_OUT_WEIGHT = 4.5
OPENING_WEIGHT = 0.15
EXPECTED_ERROR_WEIGHT = 0.01


class Cost(NamedTuple):
    """How well the network did on one batch."""

    loss: Tensor
    error_deg: float
    """The mean angular error of the pairs with open eyes."""


def objective(recipe: Recipe, estimate: Estimate, batch: Batch) -> Cost:
    """Judge the network's estimate for a batch. A pair with a shut eye teaches nothing about gaze."""
    is_shut = batch.opening_mm.amin(1) <= VISIBLE_OPENING_MM  # An unknown opening counts as open.
    is_open = (~is_shut).float()
    errors = angular_error(estimate.gaze, batch.gaze)
    errors_deg = errors.detach().rad2deg()

    loss = (_paper_losses(recipe.variant, estimate, batch.gaze, errors) * is_open).mean()
    if not recipe.plain:
        gaze = _by_person(estimate.gaze)
        residuals = gaze - _by_person(batch.gaze)
        weights = _by_person(is_open)
        loss = loss + WITHIN_PERSON_WEIGHT * within_person_loss(residuals, weights)
        loss = loss + LEFT_OUT_WEIGHT * left_out_loss(residuals, gaze, _by_person(estimate.features), weights)
        loss = loss + OPENING_WEIGHT * _opening_error_mm(estimate.opening_mm, batch.opening_mm) / OPENING_SCALE_MM
        loss = loss + EXPECTED_ERROR_WEIGHT * _expected_error_loss(estimate.expected_error_deg, errors_deg)
    mean_error_deg = (errors_deg.mean(1) * is_open).sum() / is_open.sum().clamp(min=1)
    return Cost(loss, float(mean_error_deg))


def _by_person(frames: Tensor) -> Tensor:
    """(people, frames, ...) from (batch, ...)."""
    return frames.unflatten(0, (-1, FRAMES_PER_GROUP))


def _paper_losses(variant: Variant, estimate: Estimate, truth: Tensor, errors: Tensor) -> Tensor:
    """Each pair's loss (batch,), given both eyes' angular `errors` (batch, 2)."""
    if variant == Variant.SINGLE_EYE:
        return errors.mean(1)
    if variant == Variant.AR_NET:
        return asymmetric_loss(errors)
    losses = coupled_losses(estimate.gaze, estimate.reliability, truth)
    return losses.regression + EVALUATION_WEIGHT * losses.evaluation


def _opening_error_mm(estimate_mm: Tensor, truth_mm: Tensor) -> Tensor:
    """The mean absolute error, to which an eye whose true opening is NaN adds nothing."""
    is_known = truth_mm.isfinite()
    return ((estimate_mm - truth_mm.nan_to_num()).abs() * is_known).mean()


def _expected_error_loss(expected_deg: Tensor, errors_deg: Tensor) -> Tensor:
    """The errors' negative log-likelihood under exponential distributions with the expected means."""
    return (errors_deg / expected_deg + expected_deg.log()).mean()
