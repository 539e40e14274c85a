"""ARE-Net's coupled losses (Cheng, Lu and Zhang, ECCV 2018).

With e for each eye's angular error, and ω for the probability that E-Net gives to the eye whose error is the smaller,

    asymmetric = 2 × e_left × e_right / (e_left + e_right)                    Eq. 7
    evaluation = −(the angle between the two eyes' estimates) × log ω         Eq. 8
    regression = ω × asymmetric + (1 − ω) × β × (e_left + e_right) / 2        Eq. 9

So AR-Net leans on the better eye as far as E-Net agrees about which that is. Angles are in radians.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from training.network.angles import to_direction

SYMMETRIC_WEIGHT = 0.1
"""The paper's β."""
EPSILON = 1e-6
"""Keeps roots, logarithms and arcsines away from where their gradients are infinite."""


class CoupledLosses(NamedTuple):
    """Each pair's losses (batch,)."""

    regression: Tensor
    """Trains AR-Net."""
    evaluation: Tensor
    """Trains E-Net."""


def angular_error(first: Tensor, second: Tensor) -> Tensor:
    """The angles (...) between gazes that are given as pitch and yaw (..., 2): Eqs. 2 and 3.

    It is found from the chord between them, because the paper's arccosine has no finite gradient at zero.
    """
    squared_chord = (to_direction(first) - to_direction(second)).square().sum(-1)
    chord = (squared_chord + EPSILON**2).sqrt()
    return 2 * (chord / 2).clamp(max=1 - EPSILON).asin()


def asymmetric_loss(errors: Tensor) -> Tensor:
    """The harmonic mean (batch,) of both eyes' errors (batch, 2), which the smaller one dominates: Eq. 7."""
    left, right = errors.unbind(1)
    return 2 * left * right / (left + right)


def coupled_losses(gaze: Tensor, reliability: Tensor, truth: Tensor) -> CoupledLosses:
    """Eqs. 8 to 10, for `gaze` and `truth` (batch, 2, 2) and E-Net's `reliability` (batch, 2).

    Each network's output is a constant in the other's loss.
    """
    errors = angular_error(gaze, truth)
    left_is_better = errors[:, 0] <= errors[:, 1]
    # The probabilities sum to one, so Eq. 10's ω is the one given to the better eye.
    agreement = torch.where(left_is_better, reliability[:, 0], reliability[:, 1])
    between_eyes = angular_error(gaze[:, 0], gaze[:, 1]).detach()
    evaluation = -between_eyes * agreement.clamp(min=EPSILON).log()

    weight = agreement.detach()
    regression = weight * asymmetric_loss(errors) + (1 - weight) * SYMMETRIC_WEIGHT * errors.mean(1)
    return CoupledLosses(regression, evaluation)
