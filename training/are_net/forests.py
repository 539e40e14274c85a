"""The random forest baseline: a forest for each cluster of head poses (Sugano, Matsushita and Sato, CVPR 2014)."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestRegressor

from models.geometry import Array, Image
from training.datasets.features import SINGLE_SHAPE, downsample
from training.datasets.pairs import Pairs

CLUSTERS, NEAREST_CLUSTERS = 12, 3
"""Each eye trains, and is answered by, the forests of this many clusters."""
MIRROR = np.array([[1, 1], [1, -1]])


class PoseForests:
    def __init__(self, pairs: Pairs, seed: int = 0) -> None:
        inputs, gazes = _describe(pairs["patches"], pairs["head"]), (pairs["gaze"] * MIRROR).reshape(-1, 2)
        self._centres = KMeans(min(CLUSTERS, len(pairs)), random_state=seed).fit(inputs[:, -2:]).cluster_centers_
        self._forests = [
            RandomForestRegressor(20, max_features="sqrt", min_samples_leaf=3, random_state=seed, n_jobs=-1).fit(
                inputs[rows], gazes[rows]
            )
            for rows in self._membership(inputs).T
        ]

    def predict(self, patches: Image, head: Array) -> Array:
        """Each eye's (pitch, yaw), (frames, 2, 2)."""
        inputs = _describe(patches, head)
        answers, members = np.stack([forest.predict(inputs) for forest in self._forests], 1), self._membership(inputs)
        return (np.einsum("nc,nca->na", members, answers) / members.sum(axis=1)[:, None]).reshape(-1, 2, 2) * MIRROR

    def _membership(self, inputs: Array) -> np.ndarray:
        return cdist(inputs[:, -2:], self._centres).argsort(axis=1).argsort(axis=1) < NEAREST_CLUSTERS


def _describe(patches: Image, head: Array) -> Array:
    """A row for each eye, with right ones mirrored."""
    as_left = np.stack([patches[:, 0], patches[:, 1, :, ::-1]], axis=1)
    return np.concatenate([downsample(as_left, SINGLE_SHAPE), head * MIRROR], axis=2).reshape(2 * len(head), -1)
