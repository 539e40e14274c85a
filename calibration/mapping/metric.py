"""A metric under which appearances lie as their gazes do (Yu, Zhou and Wu, CVPR 2016, Eqs. 9–19)."""

import numpy as np
from scipy.special import log_softmax

from models.geometry import Array

STEPS = 40


def log_affinities(points: Array, kernel: Array, width: float) -> Array:
    """Eqs. 9–12: the log of each row's normalised affinities to the other `points` (n, d). The diagonal is −∞."""
    products = points @ kernel @ points.T
    exponents = (products - (products.diagonal()[:, None] + products.diagonal()) / 2) / width
    np.fill_diagonal(exponents, -np.inf)
    return log_softmax(exponents, axis=1)


def divergence(kernel: Array, appearances: Array, log_gaze_affinities: Array, width: float) -> tuple[float, Array]:
    """Eqs. 15 and 16: the divergence of the two spaces' affinities, and its gradient in the kernel."""
    log_found = log_affinities(appearances, kernel, width)
    others = ~np.eye(len(appearances), dtype=bool)
    wanted = np.exp(log_gaze_affinities)
    surplus = wanted - np.exp(log_found)
    surplus += surplus.T
    laplacian = np.diag(surplus.sum(axis=1)) - surplus
    value = wanted[others] @ (log_gaze_affinities[others] - log_found[others])
    return float(value), appearances.T @ laplacian @ appearances / (2 * width)


def nearest_semidefinite(matrix: Array) -> Array:
    """Eqs. 18 and 19."""
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 0)) @ vectors.T


def learn_metric(appearances: Array, gazes: Array, gaze_width: float, width: float, shrinkage: float) -> Array:
    """Eqs. 14 and 17, pulled toward the Euclidean metric by `shrinkage`, since a calibration has few targets."""
    log_wanted, euclidean = log_affinities(gazes, np.eye(gazes.shape[1]), gaze_width), np.eye(appearances.shape[1])

    def cost(kernel: Array) -> tuple[float, Array]:
        value, gradient = divergence(kernel, appearances, log_wanted, width)
        pull = kernel - euclidean
        return value / len(gazes) + shrinkage / 2 * (pull * pull).sum(), gradient / len(gazes) + shrinkage * pull

    kernel, step = euclidean, 1.0
    value, gradient = cost(kernel)
    for _ in range(STEPS):
        trial = nearest_semidefinite(kernel - step * gradient)
        trial_value, trial_gradient = cost(trial)
        if trial_value < value:
            kernel, value, gradient, step = trial, trial_value, trial_gradient, step * 1.5
        else:
            step /= 3
    return kernel


def projection(kernel: Array) -> Array:
    """The transpose of Eq. 8's C: rows times this lie apart by the learned distance."""
    values, vectors = np.linalg.eigh(kernel)
    return vectors * np.sqrt(np.maximum(values, 0))
