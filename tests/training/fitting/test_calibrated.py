import pytest
import torch

from training.fitting.calibrated import left_out_loss, within_person_loss


@pytest.fixture
def offsets():
    """Residuals of three people, each the same in four frames."""
    torch.manual_seed(0)
    return torch.randn(3, 1, 2, 2).repeat(1, 4, 1, 1)


def test_a_persons_constant_offset_costs_nothing(offsets):
    all_open = torch.ones(3, 4)
    growing = offsets * torch.arange(4.0)[:, None, None]
    assert within_person_loss(offsets, all_open) < 0.002
    assert within_person_loss(growing, all_open) > 0.1


def test_a_frame_with_shut_eyes_costs_nothing_however_wrong(offsets):
    offsets[:, 0] += 10
    first_is_shut = torch.tensor([0.0, 1, 1, 1]).repeat(3, 1)
    assert within_person_loss(offsets, first_is_shut) < 0.002


def test_errors_cost_less_where_the_features_explain_them():
    torch.manual_seed(0)
    residuals = 0.05 * torch.tensor([1.0, -1] * 4)[None, :, None, None].repeat(20, 1, 2, 2)
    gaze = torch.zeros_like(residuals)
    all_open = torch.ones(20, 8)
    explained = left_out_loss(residuals, gaze, residuals, all_open)
    assert explained < 0.3 * left_out_loss(residuals, gaze, torch.randn(20, 8, 2, 30), all_open)


def test_no_frame_is_calibrated_on_itself_or_on_shut_eyes():
    residuals = torch.zeros(1, 8, 2, 2)
    residuals[:, 0] = 0.1
    unique_features = torch.eye(8)[None, :, None].repeat(1, 1, 2, 1)
    weights = torch.ones(1, 8)
    assert left_out_loss(residuals, 0 * residuals, unique_features, weights) > 0.14 / 8
    weights[:, 0] = 0
    assert left_out_loss(residuals, 0 * residuals, unique_features, weights) < 0.002
