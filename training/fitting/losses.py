"""ARE-Net's coupled losses (Cheng et al. 2018), and a term for what calibration cannot remove."""

import torch
from torch import Tensor

from training.network.arenet import to_direction

SYMMETRIC_WEIGHT = 0.1
"""The paper's β."""
TINY = 1e-6


def angular_error(first: Tensor, second: Tensor) -> Tensor:
    """Eqs. 2 and 3, from (pitch, yaw). The chord's arcsine equals the arccosine, with a finite gradient at zero."""
    chord = ((to_direction(first) - to_direction(second)).square().sum(-1) + TINY**2).sqrt()
    return 2 * (chord / 2).clamp(max=1 - TINY).asin()


def asymmetric_loss(errors: Tensor) -> Tensor:
    """Eq. 7: the harmonic mean of both eyes' errors (batch, 2)."""
    return 2 * errors.prod(1) / errors.sum(1)


def coupled_losses(gaze: Tensor, reliability: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """AR-Net's loss (Eq. 9) and E-Net's (Eq. 8), for each pair. Each network is a constant in the other's loss."""
    errors = angular_error(gaze, truth)
    left_is_better = errors[:, 0] <= errors[:, 1]
    # The probabilities sum to one, so Eq. 10's ω is the one given to the better eye.
    agreement = torch.where(left_is_better, reliability[:, 0], reliability[:, 1])
    evaluation = -angular_error(gaze[:, 0], gaze[:, 1]).detach() * agreement.clamp(min=TINY).log()
    weight = agreement.detach()
    return weight * asymmetric_loss(errors) + (1 - weight) * SYMMETRIC_WEIGHT * errors.mean(1), evaluation


def within_person_loss(misses: Tensor, weights: Tensor) -> Tensor:
    """How far each miss (people, frames, 2 eyes, 2 angles) lies from that person's mean miss.

    `weights` (people, frames) leave out the frames with shut eyes.
    """
    weights = weights[..., None, None]
    mean = (misses * weights).sum(1, keepdim=True) / weights.sum(1, keepdim=True).clamp(min=TINY)
    return (((misses - mean).square().sum(-1, keepdim=True) + TINY).sqrt() * weights).mean()
