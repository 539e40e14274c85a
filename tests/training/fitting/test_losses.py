import math

import pytest
import torch

from training.fitting.losses import coupled_losses

STRAIGHT_AHEAD = torch.zeros(1, 2, 2, dtype=torch.float64)


def estimate(left_yaw, right_yaw):
    """One pair's gaze, and an E-Net that gives the left eye 0.8. Against `STRAIGHT_AHEAD` each yaw is the error."""
    gaze = torch.tensor([[[0, left_yaw], [0, right_yaw]]], dtype=torch.float64, requires_grad=True)
    reliability = torch.tensor([[0.8, 0.2]], dtype=torch.float64, requires_grad=True)
    return gaze, reliability


@pytest.mark.parametrize(("left_yaw", "right_yaw", "eta"), [(0.1, -0.3, 1), (0.3, -0.1, 0)])
def test_the_losses_are_equations_7_to_10(left_yaw, right_yaw, eta):
    gaze, reliability = estimate(left_yaw, right_yaw)
    losses = coupled_losses(gaze, reliability, STRAIGHT_AHEAD)

    equation_7 = 2 * 0.1 * 0.3 / (0.1 + 0.3)
    equation_8 = -0.4 * (eta * math.log(0.8) + (1 - eta) * math.log(0.2))
    omega = (1 + (2 * eta - 1) * 0.8 + (1 - 2 * eta) * 0.2) / 2
    beta = 0.1
    equation_9 = omega * equation_7 + (1 - omega) * beta * (0.1 + 0.3) / 2
    assert losses.regression.item() == pytest.approx(equation_9)
    assert losses.evaluation.item() == pytest.approx(equation_8)


def test_each_loss_trains_only_its_own_network():
    gaze, reliability = estimate(0.1, -0.3)
    losses = coupled_losses(gaze, reliability, STRAIGHT_AHEAD)
    for loss, own, other in ((losses.regression, gaze, reliability), (losses.evaluation, reliability, gaze)):
        own_gradient, other_gradient = torch.autograd.grad(loss, (own, other), retain_graph=True, allow_unused=True)
        assert own_gradient.abs().sum() > 0
        assert other_gradient is None


def test_the_gradients_are_those_worked_out_by_hand():
    gaze, reliability = estimate(0.1, -0.3)
    losses = coupled_losses(gaze, reliability, STRAIGHT_AHEAD)
    (gaze_gradient,) = torch.autograd.grad(losses.regression, gaze)
    (reliability_gradient,) = torch.autograd.grad(losses.evaluation, reliability)

    def slope(other_eyes_error):
        """Eq. 7's slope is twice the square of the other eye's share of the error, so the better eye's is steeper."""
        return 0.8 * 2 * (other_eyes_error / 0.4) ** 2 + 0.2 * 0.1 / 2

    assert gaze_gradient[0, :, 1].tolist() == pytest.approx([slope(0.3), -slope(0.1)])
    assert reliability_gradient[0].tolist() == pytest.approx([-0.4 / 0.8, 0])
