"""A space in which eyes that look at nearby points lie near each other.

A frame's appearance is both eyes' downsampled patches, followed by the network's features of both eyes. It is centred,
scaled, reduced to its principal components, and projected by the metric that `metric.py` learns. All of that is
linear, so it is one matrix:

    embedded = (appearance − mean) · projection
"""

from dataclasses import dataclass

import numpy as np

from calibration.mapping.exemplars import Exemplars, weighted_spread
from calibration.mapping.metric import learn_metric, projection
from calibration.mapping.settings import MapperSettings
from models.geometry import Array
from models.normalize import PATCH_WIDTH
from models.observe import Observation

BLOCK_PX = 6
"""Patches are downsampled by summing squares of this side."""


@dataclass(frozen=True)
class AppearanceEmbedding:
    """Takes frames into that space, as fitted to one calibration."""

    mean: Array
    """(n,), for appearances of n numbers."""
    projection: Array
    """(n, dimensions)"""
    one_eye_changes: Array
    """(n, 2 × dimensions): what to add to the projection so that it reads only the left eye, and only the right."""
    exemplar_points: Array
    """(exemplars, dimensions)"""

    @classmethod
    def fit(
        cls, observed: Observation, frame_weights: Array, exemplars: Exemplars, gazes: Array, settings: MapperSettings
    ) -> AppearanceEmbedding:
        """Fit to a calibration whose exemplars have `gazes` (exemplars, 2), scaled to a variance of one."""
        blocks, features = appearance_parts(observed)
        appearances = np.hstack([blocks, features])
        mean = np.average(appearances, axis=0, weights=frame_weights)
        centred = exemplars.average(appearances) - mean
        scales = _balancing_scales(blocks, features, frame_weights, settings.network_feature_weight)

        _, _, components = np.linalg.svd(centred * scales * np.sqrt(exemplars.weights)[:, None], full_matrices=False)
        to_components = scales[:, None] * components[: settings.dimensions].T
        kernel = learn_metric(
            centred @ to_components,
            gazes,
            settings.reconstruction.gaze_width,
            settings.reconstruction.appearance_width,
            settings.metric_shrinkage,
        )
        both_eyes = to_components @ projection(kernel)
        points = centred @ both_eyes

        ridges = settings.ridge / exemplars.weights
        of_left_eye = np.concatenate([_first_half(blocks), _first_half(features)])
        left_only = _ridge_regression(centred, scales * of_left_eye, points, ridges)
        right_only = _ridge_regression(centred, scales * ~of_left_eye, points, ridges)
        return cls(mean, both_eyes, np.hstack([left_only - both_eyes, right_only - both_eyes]), points)

    def embed(self, appearances: Array, hidden: Array) -> Array:
        """The frames' points (frames, dimensions). As far as one eye is `hidden` (frames, 2), the other stands in."""
        centred = appearances - self.mean
        changes = (centred @ self.one_eye_changes).reshape(len(centred), 2, -1)
        other_is_hidden = hidden[:, ::-1]
        return centred @ self.projection + np.vecmat(other_is_hidden, changes)


def describe_appearance(observed: Observation) -> Array:
    """Each frame's appearance (frames, n): its two `appearance_parts`, one after the other."""
    return np.concatenate(appearance_parts(observed), axis=1)


def appearance_parts(observed: Observation) -> tuple[Array, Array]:
    """The downsampled patches and the network's features, each (frames, n) with the left eye's half first."""
    frames = len(observed.patches)
    strips = observed.patches.reshape(frames, -1, BLOCK_PX, PATCH_WIDTH).sum(axis=2, dtype=np.float32)
    blocks = strips.reshape(frames, -1, BLOCK_PX).sum(axis=2)
    return blocks, observed.features.reshape(frames, -1)


def _balancing_scales(blocks: Array, features: Array, frame_weights: Array, feature_weight: float) -> Array:
    """A factor (n,) for each number, so that the two parts have spreads of 1 to `feature_weight`, and 1 together."""
    total = np.hypot(1, feature_weight)
    block_scale = 1 / total / weighted_spread(blocks, frame_weights)
    feature_scale = feature_weight / total / weighted_spread(features, frame_weights)
    return np.repeat([block_scale, feature_scale], [blocks.shape[1], features.shape[1]])


def _first_half(part: Array) -> Array:
    """A mask of the first half of the columns."""
    return np.arange(part.shape[1]) < part.shape[1] / 2


def _ridge_regression(inputs: Array, scales: Array, outputs: Array, ridges: Array) -> Array:
    """The matrix that best takes `inputs` (rows, n) to `outputs`, using each input in proportion to its scale.

    It is solved in the dual form, since there are far fewer rows than inputs.
    """
    scaled = inputs * scales
    dual = np.linalg.solve(scaled @ scaled.T + np.diag(ridges), outputs)
    return scales[:, None] * scaled.T @ dual
