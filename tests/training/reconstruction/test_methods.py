import numpy as np
import pytest
from scipy.optimize import minimize

from training.reconstruction import baselines
from training.reconstruction.learned import LearnedMetric, LocalMetric


@pytest.mark.parametrize(
    "method",
    [
        baselines.NearestNeighbours(neighbours=4),
        baselines.SupportVectors(),
        baselines.LocalLinear(ridge=0.01),
        baselines.Triangulated(ridge=0.01),
        baselines.AdaptiveLinear(),
        LearnedMetric(ridge=0.01),
        LearnedMetric(neighbours=50, ridge=0.003, balance=0.003, curvature=0.6),
        pytest.param(LocalMetric(ridge=0.01, regularized=True), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_every_method_finds_gazes_between_its_exemplars(method, grid_mm, appearances_at):
    rng = np.random.default_rng(1)
    truth_mm = rng.uniform(40, 220, (20, 2))
    method.fit(appearances_at(grid_mm, rng), grid_mm)
    found_mm = method.predict(appearances_at(truth_mm, rng))
    assert np.linalg.norm(found_mm - truth_mm, axis=1).mean() < 15


def test_alr_is_the_sparsest_match_within_its_own_tolerance():
    """Solves the problem as its authors pose it, with each weight as a positive part less a negative part."""
    rng = np.random.default_rng(0)
    exemplars = rng.normal(size=(12, 8))
    query = rng.normal(size=8)
    weights = baselines.AdaptiveLinear(negative_total=0.1).weights(query, exemplars)

    def join(parts):
        positive, negative = np.split(parts, 2)
        return positive - negative

    def mismatch(weights):
        return np.linalg.norm(weights @ exemplars - query)

    sums_to_one = {"type": "eq", "fun": lambda parts: join(parts).sum() - 1}
    matches_as_well = {"type": "ineq", "fun": lambda parts: mismatch(weights) - mismatch(join(parts))}
    sparsest = minimize(
        np.sum, np.full(24, 0.1), bounds=[(0, None)] * 24, constraints=[sums_to_one, matches_as_well], tol=1e-10
    )
    assert weights == pytest.approx(join(sparsest.x), abs=0.01)
