"""What a batch costs: the variant's loss from the paper, and the terms that the app needs besides."""

from torch import Tensor

from training.augment.film import FRAMES_PER_GROUP, VISIBLE_OPENING_MM
from training.fitting.losses import angular_error, asymmetric_loss, coupled_losses, within_person_loss
from training.network.arenet import OPENING_SCALE_MM, Estimate
from training.network.recipe import Recipe, Variant

WITHIN_PERSON_WEIGHT = 1.0
EVALUATION_WEIGHT = 0.5
OPENING_WEIGHT = 0.15
DOUBT_WEIGHT = 0.01


def objective(recipe: Recipe, estimate: Estimate, gaze: Tensor, opening_mm: Tensor) -> tuple[Tensor, float]:
    """The loss, and the mean error of open eyes in degrees. `opening_mm` is NaN where it is not known."""
    visible = (opening_mm.nan_to_num(OPENING_SCALE_MM).amin(1) > VISIBLE_OPENING_MM).float()
    errors = angular_error(estimate.gaze, gaze)
    if recipe.variant == Variant.ARE_NET:
        regression, evaluation = coupled_losses(estimate.gaze, estimate.reliability, gaze)
        losses = regression + EVALUATION_WEIGHT * evaluation
    else:
        losses = asymmetric_loss(errors) if recipe.variant == Variant.AR_NET else errors.mean(1)
    loss, errors_deg = (losses * visible).mean(), errors.detach().rad2deg()
    if not recipe.plain:
        misses = (estimate.gaze - gaze).reshape(-1, FRAMES_PER_GROUP, 2, 2)
        opening_misses_mm = (estimate.opening_mm - opening_mm.nan_to_num()).abs() * opening_mm.isfinite()
        loss = (
            loss
            + WITHIN_PERSON_WEIGHT * within_person_loss(misses, visible.reshape(-1, FRAMES_PER_GROUP))
            + OPENING_WEIGHT * opening_misses_mm.mean() / OPENING_SCALE_MM
            + DOUBT_WEIGHT * (errors_deg / estimate.doubt_deg + estimate.doubt_deg.log()).mean()
        )
    return loss, float((errors_deg.mean(1) * visible).sum() / visible.sum().clamp(min=1))
