import math

import pytest
import torch

from training.fitting.losses import coupled_losses, within_person_loss

TRUTH = torch.zeros(1, 2, 2, dtype=torch.float64)


def estimate(left_yaw, right_yaw, left_probability):
    gaze = torch.tensor([[[0, left_yaw], [0, right_yaw]]], dtype=torch.float64, requires_grad=True)
    return gaze, torch.tensor([[left_probability, 1 - left_probability]], dtype=torch.float64, requires_grad=True)


@pytest.mark.parametrize(("left", "right", "eta"), [(0.1, -0.3, 1), (0.3, -0.1, 0)])
def test_the_losses_are_equations_7_to_10(left, right, eta):
    regression, evaluation = coupled_losses(*estimate(left, right, 0.8), TRUTH)
    omega = (1 + (2 * eta - 1) * 0.8 + (1 - 2 * eta) * 0.2) / 2
    assert regression.item() == pytest.approx(omega * 2 * 0.1 * 0.3 / 0.4 + (1 - omega) * 0.1 * 0.2)
    assert evaluation.item() == pytest.approx(-0.4 * (eta * math.log(0.8) + (1 - eta) * math.log(0.2)))


def test_each_loss_trains_only_its_own_network():
    outputs = estimate(0.1, -0.3, 0.8)
    for own, loss in enumerate(coupled_losses(*outputs, TRUTH)):
        gradients = torch.autograd.grad(loss, outputs, retain_graph=True, allow_unused=True)
        assert gradients[own].abs().sum() > 0 and gradients[1 - own] is None


def test_a_persons_constant_offset_costs_nothing():
    offset, weights = torch.randn(3, 1, 2, 2).expand(3, 4, 2, 2), torch.ones(3, 4)
    assert within_person_loss(offset, weights) < 0.002
    assert within_person_loss(offset * torch.arange(4.0)[:, None, None], weights) > 0.1


def test_the_gradients_are_those_worked_out_by_hand():
    gaze, probabilities = estimate(0.1, -0.3, 0.8)
    regression, evaluation = coupled_losses(gaze, probabilities, TRUTH)
    # Eq. 7's slope in one eye's error is twice the square of the other's share, so the better eye is pulled harder.
    slopes = [0.8 * 2 * (other / 0.4) ** 2 + 0.2 * 0.1 / 2 for other in (0.3, 0.1)]
    assert torch.autograd.grad(regression, gaze)[0][0, :, 1].tolist() == pytest.approx([slopes[0], -slopes[1]])
    assert torch.autograd.grad(evaluation, probabilities)[0][0].tolist() == pytest.approx([-0.4 / 0.8, 0])
