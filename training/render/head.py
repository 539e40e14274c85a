"""A random head's shape: MakeHuman's neutral mesh, plus a weighted sum of its morphs."""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array
from training.render.makehuman import ANCESTRIES, base_mesh
from training.render.raster import Indices, split_quads

TO_HEAD_MM = np.array([100.0, -100.0, -100.0])
"""From MakeHuman's decimetres and axes to ours."""
FEATURE_SHARE = 0.25
"""The share of the feature morphs that one head gets."""
MAX_FEATURE_WEIGHT = 0.6
FRONT_TEETH_DEPTH_MM = 8
"""Teeth this near to the foremost one count as front teeth."""
MOUTH_ABOVE_TEETH_MM = 2
"""The lips meet this far above the edge of the upper front teeth."""


@dataclass(frozen=True)
class Head:
    """A mesh of the skin, in the head's frame."""

    vertices_mm: Array
    """(vertices, 3)"""
    triangles: Indices
    mouth_y_mm: float
    """Where the lips meet."""


def sample_head(rng: np.random.Generator, pupil_distance_mm: float) -> Head:
    """A head of any ancestry, sex and adult age, scaled so that its eyes are this far apart."""
    mesh = base_mesh()
    macro_dm = np.tensordot(_sample_macro_weights(rng), mesh.macro_morphs_dm, 1)
    features_dm = np.tensordot(_sample_feature_weights(rng, len(mesh.feature_morphs_dm)), mesh.feature_morphs_dm, 1)
    shifts_dm = macro_dm + features_dm
    vertices_mm = (mesh.vertices_dm + shifts_dm) * TO_HEAD_MM

    left_eye_mm = vertices_mm[mesh.left_eyeball].mean(axis=(0, 1))
    right_eye_mm = vertices_mm[mesh.right_eyeball].mean(axis=(0, 1))
    height_factor, depth_factor = rng.normal(0.98, 0.03, 2)
    scale = pupil_distance_mm / (left_eye_mm[0] - right_eye_mm[0]) * np.array([1, height_factor, depth_factor])
    vertices_mm = (vertices_mm - (left_eye_mm + right_eye_mm) / 2) * scale
    return Head(vertices_mm, split_quads(mesh.skin), _mouth_y_mm(vertices_mm[mesh.upper_teeth]))


def _sample_macro_weights(rng: np.random.Generator) -> Array:
    """Weights (12,) that sum to one. Most heads are near one ancestry and one sex, and more are young than old."""
    male = rng.beta(0.5, 0.5)
    old = rng.beta(0.7, 1.6)
    ancestry = rng.dirichlet([0.4] * len(ANCESTRIES))
    return np.einsum("a,s,o->aso", ancestry, [1 - male, male], [1 - old, old]).ravel()


def _sample_feature_weights(rng: np.random.Generator, count: int) -> Array:
    weights = rng.uniform(0, MAX_FEATURE_WEIGHT, count)
    is_used = rng.random(count) < FEATURE_SHARE
    return np.where(is_used, weights, 0)


def _mouth_y_mm(upper_teeth_mm: Array) -> float:
    _, ys_mm, depths_mm = upper_teeth_mm.reshape(-1, 3).T
    at_front = depths_mm < depths_mm.min() + FRONT_TEETH_DEPTH_MM
    return float(ys_mm[at_front].max() - MOUTH_ABOVE_TEETH_MM)
