"""A metric under which appearances lie as their gazes do (Yu, Zhou and Wu, CVPR 2016, Eqs. 9–19).

The metric is a positive semidefinite kernel A, under which the squared distance of x from y is (x − y)ᵀ A (x − y).
Each exemplar has an affinity to every other, once by gaze and once by appearance, and A is learned by projected
gradient descent on the Kullback-Leibler divergence between the two.
"""

import numpy as np
from scipy.special import log_softmax

from models.geometry import Array

DESCENT_STEPS = 40
STEP_GROWTH = 1.5
"""After a step that lowered the cost."""
STEP_CUT = 3
"""After a step that did not, and was taken back."""


def learn_metric(
    appearances: Array, gazes: Array, gaze_width: float, appearance_width: float, shrinkage: float
) -> Array:
    """The kernel (d, d) for exemplars with `appearances` (n, d) and `gazes` (n, 2): Eqs. 14 and 17.

    Unlike the paper's, it is pulled toward the Euclidean metric by `shrinkage`, since a calibration has few targets.
    """
    log_gaze_affinities = log_affinities(gazes, np.eye(gazes.shape[1]), gaze_width)
    euclidean = np.eye(appearances.shape[1])

    def cost_and_gradient(kernel: Array) -> tuple[float, Array]:
        value, gradient = divergence(kernel, appearances, log_gaze_affinities, appearance_width)
        departure = kernel - euclidean
        cost = value / len(gazes) + shrinkage / 2 * (departure * departure).sum()
        return cost, gradient / len(gazes) + shrinkage * departure

    kernel = euclidean
    step_size = 1.0
    cost, gradient = cost_and_gradient(kernel)
    for _ in range(DESCENT_STEPS):
        trial = nearest_semidefinite(kernel - step_size * gradient)
        trial_cost, trial_gradient = cost_and_gradient(trial)
        if trial_cost < cost:
            kernel = trial
            cost = trial_cost
            gradient = trial_gradient
            step_size *= STEP_GROWTH
        else:
            step_size /= STEP_CUT
    return kernel


def log_affinities(points: Array, kernel: Array, width: float) -> Array:
    """The log (n, n) of each of `points`' (n, d) normalised affinities to the others: Eqs. 9–12. The diagonal is −∞."""
    products = points @ kernel @ points.T
    squared_lengths = products.diagonal()
    half_squared_distances = (squared_lengths[:, None] + squared_lengths) / 2 - products
    exponents = -half_squared_distances / width
    np.fill_diagonal(exponents, -np.inf)
    return log_softmax(exponents, axis=1)


def divergence(kernel: Array, appearances: Array, log_gaze_affinities: Array, width: float) -> tuple[float, Array]:
    """The divergence of the appearances' affinities from the gazes', and its gradient (d, d): Eqs. 15 and 16."""
    log_appearance_affinities = log_affinities(appearances, kernel, width)
    gaze_affinities = np.exp(log_gaze_affinities)
    off_diagonal = ~np.eye(len(appearances), dtype=bool)
    log_ratios = log_gaze_affinities[off_diagonal] - log_appearance_affinities[off_diagonal]
    value = gaze_affinities[off_diagonal] @ log_ratios

    # Eq. 16 sums an outer product for every pair, which a graph Laplacian does in one multiplication.
    surplus = gaze_affinities - np.exp(log_appearance_affinities)
    symmetric = surplus + surplus.T
    laplacian = np.diag(symmetric.sum(axis=1)) - symmetric
    return float(value), appearances.T @ laplacian @ appearances / (2 * width)


def nearest_semidefinite(matrix: Array) -> Array:
    """A symmetric matrix with its negative eigenvalues set to zero: Eqs. 18 and 19."""
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 0)) @ vectors.T


def projection(kernel: Array) -> Array:
    """The matrix (d, d) after which plain distances between rows are the learned ones: the transpose of Eq. 8's C."""
    values, vectors = np.linalg.eigh(kernel)
    return vectors * np.sqrt(np.maximum(values, 0))
