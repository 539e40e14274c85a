import numpy as np
import pytest

from calibration.mapping import traits as layout
from calibration.mapping.refinement import Example, Refinement, _leave_each_out
from calibration.mapping.settings import RefinementSettings

SCREEN = np.array([0.9, 0.5])


def sit(rng, count, head):
    """Traits and targets of someone whose points are off by half their head's turn."""
    targets = rng.uniform(-0.5, 0.5, (count, 2)) * SCREEN
    traits = np.zeros((count, layout.TRAIT_COUNT))
    traits[:, layout.HEAD] = head
    traits[:, layout.POINT] = targets + 0.5 * np.array(head) + rng.normal(0, 0.01, (count, 2))
    traits[:, layout.EYE_PART] = traits[:, layout.POINT]
    return traits, targets


@pytest.mark.parametrize("seed", range(3))
def test_a_new_posture_is_learned_from_clicks_of_which_some_are_strays(seed):
    rng = np.random.default_rng(seed)
    examples = [Example(*pair, noise=0.015) for pair in zip(*sit(rng, 9, (0, 0)), strict=True)]
    traits, clicks = sit(rng, 30, (0.2, -0.1))
    clicks[::5] -= np.sign(clicks[::5]) * SCREEN / 2
    examples += [Example(*pair, noise=0.03, stray_share=0.15, time_ms=0) for pair in zip(traits, clicks, strict=True)]
    refinement = Refinement.fit(examples, SCREEN.prod(), RefinementSettings())

    is_stray = np.arange(30) % 5 == 0
    assert ((refinement.beliefs[9:] < 0.5) == is_stray).all()
    traits, targets = sit(rng, 100, (0.2, -0.1))
    assert np.linalg.norm(traits[:, layout.POINT] - targets, axis=1).mean() > 0.1
    assert np.linalg.norm(refinement.predict(traits) - targets, axis=1).mean() < 0.02


def test_leaving_each_example_out_agrees_with_fitting_without_it():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(6, 6))
    covariance = factors @ factors.T
    noise_variances = rng.uniform(0.1, 1, 6)
    residuals = rng.normal(size=(6, 2))
    errors, variances = _leave_each_out(covariance, noise_variances, residuals)

    weights = np.linalg.solve(covariance[1:, 1:] + np.diag(noise_variances[1:]), covariance[1:, 0])
    assert errors[0] == pytest.approx(residuals[0] - weights @ residuals[1:])
    assert variances[0] == pytest.approx(covariance[0, 0] - weights @ covariance[1:, 0])
