import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import log_softmax

from calibration.mapping.metric import divergence, learn_metric, log_affinities
from calibration.mapping.reconstruction import Neighbourhood, Reconstruction, local_divergence


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_affinities_follow_equations_9_and_10():
    found = np.exp(log_affinities(np.array([[0.0], [1.0], [3.0]]), np.eye(1), 2.0))
    near, far = np.exp(-1 / 4), np.exp(-9 / 4)
    assert found[0] == pytest.approx([0, near / (near + far), far / (near + far)])


def test_the_metrics_gradient_matches_finite_differences(rng):
    appearances, wanted = rng.normal(size=(12, 4)), log_affinities(rng.normal(size=(12, 2)), np.eye(2), 0.7)

    def value(flat):
        kernel = flat.reshape(4, 4)
        return divergence((kernel + kernel.T) / 2, appearances, wanted, 1.3)[0]

    gradient = divergence(np.eye(4), appearances, wanted, 1.3)[1]
    assert gradient.ravel() == pytest.approx(approx_fprime(np.eye(4).ravel(), value), abs=1e-4)


def test_the_learned_metric_is_semidefinite_and_ignores_what_is_not_gaze(rng):
    gazes = rng.normal(size=(60, 2))
    kernel = learn_metric(np.hstack([gazes, rng.normal(size=(60, 3))]), gazes, 0.5, 0.5, 0.001)
    assert np.linalg.eigvalsh(kernel).min() > -1e-9
    assert kernel.diagonal()[2:].max() < 0.1 * kernel.diagonal()[:2].min()


def test_the_regularisers_gradient_matches_finite_differences(rng):
    gazes, logs, gaze = rng.normal(size=(8, 2)), log_softmax(rng.normal(size=8)), rng.normal(size=2)
    numeric = approx_fprime(gaze, lambda point: local_divergence(point, gazes, logs, 0.6)[0])
    assert local_divergence(gaze, gazes, logs, 0.6)[1] == pytest.approx(numeric, abs=1e-5)


@pytest.mark.parametrize("balance", [0, 0.02, 0.2])
def test_the_weights_are_those_that_a_general_solver_finds_for_equation_27(rng, balance):
    gazes = rng.normal(0, 0.7, (9, 2))
    appearances = np.hstack([gazes, np.zeros((9, 10))]) + rng.normal(0, 0.15, (9, 12))
    query, ridges = appearances[:3].mean(axis=0) + rng.normal(0, 0.1, 12), np.full(9, 0.01)

    def cost(weights):
        p = np.exp(-((weights @ gazes - gazes) ** 2).sum(axis=1) / (2 * 0.5))
        q = np.exp(-((query - appearances) ** 2).sum(axis=1) / (2 * 0.25))
        p, q = p / p.sum(), q / q.sum()
        return ((query - weights @ appearances) ** 2).sum() + ridges @ weights**2 + balance * p @ np.log(p / q)

    best = minimize(cost, np.full(9, 1 / 9), constraints={"type": "eq", "fun": lambda w: w.sum() - 1}, tol=1e-12).x
    neighbourhood = Neighbourhood(appearances, gazes, ridges, Reconstruction(0.5, 0.25, balance))
    assert neighbourhood.weights(query) == pytest.approx(best, abs=2e-3)


def test_with_curvature_the_weights_are_those_of_ordinary_kriging_for_each_query_of_a_batch(rng):
    appearances, gazes, queries = rng.normal(size=(3, 9, 5)), rng.normal(size=(3, 9, 2)), rng.normal(size=(3, 5))
    found = Neighbourhood(appearances, gazes, 0.01, Reconstruction(curvature=0.5)).weights(queries)
    for weights, query, points in zip(found, queries, appearances, strict=True):
        both = np.vstack([points, query])
        covariances = -2 * np.sqrt(1 + 0.5 * ((both[:, None] - points) ** 2).sum(axis=2))
        system = np.block([[covariances[:9] + 0.01 * np.eye(9), np.ones((9, 1))], [np.ones(9), 0]])
        assert weights == pytest.approx(np.linalg.solve(system, np.append(covariances[9], 1))[:9])
