import json
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from training.datasets.views import Views
from training.reconstruction import baselines, protocols
from training.reconstruction.learned import LearnedMetric, LocalMetric
from training.reconstruction.method import choose, grid

GRID_MM = np.array(list(product(np.arange(16) * 28.0, np.arange(10) * 29.0)))


def bent(gazes_mm, rng):
    """A curved sheet in ten dimensions, with noise in five more."""
    sheet = np.sin(gazes_mm @ np.random.default_rng(0).normal(0, 0.003, (2, 10)) + np.arange(10))
    return np.hstack([sheet, rng.normal(0, 0.05, (len(sheet), 5))])


@pytest.mark.parametrize(
    "method",
    [
        baselines.NearestNeighbours(4),
        baselines.SupportVectors(),
        baselines.LocalLinear(ridge=0.01),
        baselines.Triangulated(ridge=0.01),
        baselines.AdaptiveLinear(),
        LearnedMetric(ridge=0.01),
        LearnedMetric(50, 0.003, balance=0.003, curvature=0.6),
        LocalMetric(ridge=0.01, regularized=True),
    ],
    ids=repr,
)
def test_every_method_finds_gazes_between_its_exemplars(method):
    rng = np.random.default_rng(1)
    truth_mm = rng.uniform(40, 220, (20, 2))
    found_mm = method.fit(bent(GRID_MM, rng), GRID_MM).predict(bent(truth_mm, rng))
    assert np.linalg.norm(found_mm - truth_mm, axis=1).mean() < 15


def test_alr_is_the_sparsest_match_within_its_own_tolerance():
    rng = np.random.default_rng(0)
    exemplars, query = rng.normal(size=(12, 8)), rng.normal(size=8)
    weights = baselines.AdaptiveLinear(0.1).weights(query, exemplars)
    tolerance, signed = np.linalg.norm(weights @ exemplars - query), np.vstack([exemplars, -exemplars])
    constraints = [
        {"type": "eq", "fun": lambda w: w[:12].sum() - w[12:].sum() - 1},
        {"type": "ineq", "fun": lambda w: tolerance - np.linalg.norm(w @ signed - query)},
    ]
    least = minimize(np.sum, np.full(24, 0.1), bounds=[(0, None)] * 24, constraints=constraints, tol=1e-10).x
    assert weights == pytest.approx(least[:12] - least[12:], abs=0.01)


def test_settings_are_judged_on_exemplars_left_out():
    rng = np.random.default_rng(0)
    noisy_mm = GRID_MM + rng.normal(0, 60, GRID_MM.shape)
    assert choose(grid(baselines.NearestNeighbours(), neighbours=(1, 8)), bent(GRID_MM, rng), noisy_mm).neighbours == 8


def test_the_checkerboard_has_75_targets_of_each_kind_and_none_of_both():
    person = Views("s00", np.random.default_rng(0).integers(0, 256, (160, 8, 2, 36, 60), np.uint8), GRID_MM[::-1])
    split = protocols.fixed_pose(person, (3, 5))
    assert split.appearances.shape == split.queries.shape == (75, 30)
    assert np.linalg.norm(split.appearances[:, :15], axis=1) == pytest.approx(1)
    assert np.linalg.norm(split.gazes_mm[:, None] - split.truth_mm, axis=2).min(axis=0) == pytest.approx(28)
    assert protocols.error_deg(np.array([360, 480]), np.zeros(2)) == pytest.approx(45)


@pytest.mark.parametrize("setting", [protocols.cross_pose, protocols.cross_subject])
def test_no_query_of_a_cross_setting_is_among_its_exemplars(setting):
    rng = np.random.default_rng(0)
    people = [Views(name, rng.integers(0, 256, (12, 3, 2, 36, 60), np.uint8), GRID_MM[:12]) for name in "abc"]
    splits = list(setting(people))
    assert len(splits) == 6
    for split in splits:
        assert len(split.appearances) == 24 and (split.queries @ split.appearances.T).max() < 0.9999


def test_on_real_people_the_regularised_method_beats_every_baseline(gaze_train, real_data, tmp_path):
    table = json.loads(
        gaze_train("evaluate", "reconstruction", real_data / "ut-multiview", "--json", "--plots", tmp_path)
    )
    for features, margin in (("30-D", 0.12), ("64-D", 0.17)):
        errors = table[features]
        assert errors["metric-regularized"] < min(errors[name] for name in ("knn", "svr", "llr", "llr-tri", "alr"))
        assert errors["metric-regularized"] < (1 - margin) * errors["llr"] and errors["llr"] < 1.18
    assert {path.name for path in tmp_path.glob("*.png")} == {"affinities.png", "lambda.png"}
