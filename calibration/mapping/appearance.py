"""Corrects the geometry by how the eyes look, reconstructing what it missed from the calibration's own frames.

What is reconstructed is the eyes' part of the gaze: the point, less where it would be with the eyes at rest
in the head. The head's part stays with the geometry, which knows it better.
"""

import numpy as np

from calibration.mapping.fit import Fit
from calibration.mapping.groups import Groups
from calibration.mapping.metric import learn_metric, projection
from calibration.mapping.reconstruction import Reconstruction
from models.geometry import Array
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from models.observe import Observation

BLOCK_PX = 6
NETWORK_WEIGHT = 0.5
"""Of the network's features, against the downsampled patches."""
DIMENSIONS = 30
EXEMPLARS_PER_GROUP = 4
NEIGHBOUR_GROUPS = 9
RIDGE = 0.002
METRIC_SHRINKAGE = 0.02
RECONSTRUCTION = Reconstruction(gaze_width=0.5, appearance_width=0.25, balance=0.02)
"""Both spaces are scaled to unit variance first."""
HANDOVER_PRIOR = 0.5, 0.2
"""Mean and spread of the share of the eyes' part that the reconstruction takes over from the network."""
FADE = np.radians(10)
"""The correction is halved when the head is turned this far from every exemplar, or is a fifth nearer or farther."""
FADE_MM = 150.0
"""And when the eyes turn this far beyond every exemplar, as in a look off the screen."""


def describe(observed: Observation) -> tuple[Array, Array]:
    """Downsampled patches and the network's features, each (frames, n)."""
    frames = len(observed.patches)
    rows = observed.patches.reshape(frames, -1, BLOCK_PX, PATCH_WIDTH).sum(axis=2, dtype=np.float32)
    blocks = rows.reshape(frames, 2 * PATCH_HEIGHT * PATCH_WIDTH // BLOCK_PX**2, BLOCK_PX).sum(axis=2)
    return blocks, observed.features.reshape(frames, -1)


class AppearanceCorrection:
    def __init__(self, observed: Observation, groups: Groups, fit: Fit, eye_parts_mm: Array, misses_mm: Array) -> None:
        averaging, weights, self._groups = _exemplars(groups, fit.weights)
        self._ridges = RIDGE / weights
        self._eye_parts_mm, self._misses_mm = averaging @ eye_parts_mm, averaging @ misses_mm
        self._eye_range_mm = self._eye_parts_mm.min(axis=0), self._eye_parts_mm.max(axis=0)
        self._heads = averaging @ _head_poses(observed)
        gazes: Array = self._eye_parts_mm + self._misses_mm
        self._gazes = (gazes - np.average(gazes, axis=0, weights=weights)) / _spread(gazes, weights)

        parts = describe(observed)
        scales = np.array([1, NETWORK_WEIGHT]) / np.hypot(1, NETWORK_WEIGHT) / [_spread(p, fit.weights) for p in parts]
        scales = np.repeat(scales, [part.shape[1] for part in parts])
        self._mean = np.average(np.hstack(parts), axis=0, weights=fit.weights)
        centred = averaging @ np.hstack(parts) - self._mean
        components = np.linalg.svd(centred * scales * np.sqrt(weights)[:, None], full_matrices=False)[2]
        basis = scales[:, None] * components[:DIMENSIONS].T
        widths = RECONSTRUCTION.gaze_width, RECONSTRUCTION.appearance_width
        self._projection = basis @ projection(learn_metric(centred @ basis, self._gazes, *widths, METRIC_SHRINKAGE))
        self._appearances = centred @ self._projection
        of_left = np.concatenate([np.arange(part.shape[1]) < part.shape[1] / 2 for part in parts])
        alone = [_regress(centred, scales * mask, self._appearances, self._ridges) for mask in (of_left, ~of_left)]
        self._one_eye_changes = np.hstack([each - self._projection for each in alone])
        self._handover = self._choose_handover(weights, averaging @ fit.held_out_misses_mm)

    def predict(self, observed: Observation, eye_parts_mm: Array, hidden: Array) -> tuple[Array, Array]:
        """The correction (frames, 2), and how familiar each head pose is, from 0 to 1.

        As far as one eye is `hidden` (frames, 2), the appearance is inferred from the other.
        """
        centred = np.hstack(describe(observed)) - self._mean
        changes = (centred @ self._one_eye_changes).reshape(len(centred), 2, -1)
        queries = centred @ self._projection + (hidden[:, ::-1, None] * changes).sum(axis=1)
        weights = np.array([self._reconstruct(query) for query in queries])
        turns = ((_head_poses(observed)[:, None] - self._heads) ** 2).sum(axis=2).min(axis=1)
        familiarity = 1 / (1 + turns / FADE**2)
        correction = weights @ self._misses_mm + self._handover * (weights @ self._eye_parts_mm - eye_parts_mm)
        beyond_mm = eye_parts_mm - eye_parts_mm.clip(*self._eye_range_mm)
        fade = familiarity / (1 + (beyond_mm**2).sum(axis=1) / FADE_MM**2)
        return fade[:, None] * correction, familiarity

    def _reconstruct(self, query: Array, without_group: int = -1) -> Array:
        """Weights over all exemplars. Neighbours are whole groups, since one target's frames span no gaze at all."""
        by_distance = self._groups[((self._appearances - query) ** 2).sum(axis=1).argsort()].tolist()
        chosen = np.zeros(self._groups[-1] + 1, bool)
        chosen[[group for group in dict.fromkeys(by_distance) if group != without_group][:NEIGHBOUR_GROUPS]] = True
        near, weights = chosen[self._groups], np.zeros(len(self._groups))
        weights[near] = RECONSTRUCTION.weights(query, self._appearances[near], self._gazes[near], self._ridges[near])
        return weights

    def _choose_handover(self, weights: Array, held_out_misses_mm: Array) -> Array:
        """For each axis, the share that best predicts groups left out, shrunk toward its prior."""
        mean, spread = HANDOVER_PRIOR
        group_count = len(set(self._groups))
        if group_count < 2:
            return np.zeros(2)
        rebuilt = np.array([self._reconstruct(*pair) for pair in zip(self._appearances, self._groups, strict=True)])
        errors = rebuilt @ self._misses_mm - held_out_misses_mm
        slopes = rebuilt @ self._eye_parts_mm - self._eye_parts_mm
        prior = weights @ (errors + mean * slopes) ** 2 / group_count / spread**2 + 1e-9
        return np.clip((mean * prior - weights @ (errors * slopes)) / (prior + weights @ slopes**2), 0, 1)


def _head_poses(observed: Observation) -> Array:
    """Pitch and yaw as the camera sees them, which a sideways shift changes too, and the log of the distance."""
    return np.column_stack([observed.head.mean(axis=1), np.log(observed.origins_camera_mm[:, 0, 2])])


def _exemplars(groups: Groups, frame_weights: Array) -> tuple[Array, Array, Groups]:
    """A matrix that averages runs of trusted frames into exemplars, and each exemplar's weight and group."""
    members = (np.flatnonzero((groups == group) & (frame_weights > 0)) for group in range(groups.max() + 1))
    runs = [run for frames in members for run in np.array_split(frames, EXEMPLARS_PER_GROUP) if len(run)]
    averaging = np.zeros((len(runs), len(groups)))
    for row, run in zip(averaging, runs, strict=True):
        row[run] = frame_weights[run]
    weights = averaging.sum(axis=1)
    return averaging / weights[:, None], weights / weights.sum(), groups[[run[0] for run in runs]]


def _regress(inputs: Array, scales: Array, outputs: Array, ridges: Array) -> Array:
    """The matrix that best takes `inputs` to `outputs`, using each input in proportion to its scale."""
    scaled = inputs * scales
    return scales[:, None] * scaled.T @ np.linalg.solve(scaled @ scaled.T + np.diag(ridges), outputs)


def _spread(values: Array, weights: Array) -> float:
    centred = values - np.average(values, axis=0, weights=weights)
    return float(np.sqrt(np.average((centred**2).sum(axis=1), weights=weights) + 1e-9))
