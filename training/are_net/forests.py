"""The random forest baseline: a forest for each cluster of head poses (Sugano, Matsushita and Sato, CVPR 2014)."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestRegressor

from models.geometry import Array, Image
from training.are_net.measures import PairEstimates
from training.datasets.features import SINGLE_SHAPE, downsample
from training.datasets.pairs import Pairs

CLUSTERS = 12
NEAREST_CLUSTERS = 3
"""Each eye trains, and is answered by, the forests of this many clusters."""
TREES = 20
MIN_EYES_PER_LEAF = 3
MIRROR = np.array([[1, 1], [1, -1]])
"""The signs that turn the right eye's pitch and yaw into those of a left eye, and back."""


class _Eyes(NamedTuple):
    """A row for each eye of each pair, with right eyes mirrored."""

    heads: Array
    """(eyes, 2)"""
    inputs: Array
    """(eyes, n): the downsampled patch, followed by the head's angles."""

    @classmethod
    def of(cls, patches: Image, head: Array) -> _Eyes:
        """The rows for `patches` (pairs, 2, 36, 60) and `head` (pairs, 2, 2)."""
        as_left = np.stack([patches[:, 0], patches[:, 1, :, ::-1]], axis=1)
        heads = (head * MIRROR).reshape(-1, 2)
        appearances = downsample(as_left, SINGLE_SHAPE).reshape(len(heads), -1)
        return cls(heads, np.hstack([appearances, heads]))


class PoseForests:
    """An `Estimator` that reads each eye on its own. It is trained as it is made, on filmed pairs."""

    def __init__(self, pairs: Pairs, seed: int = 0) -> None:
        eyes = _Eyes.of(pairs["patches"], pairs["head"])
        gazes = (pairs["gaze"] * MIRROR).reshape(-1, 2)
        clustering = KMeans(min(CLUSTERS, len(pairs)), random_state=seed).fit(eyes.heads)
        self._centres = clustering.cluster_centers_
        self._forests = []
        for members in self._membership(eyes).T:
            forest = RandomForestRegressor(
                TREES, max_features="sqrt", min_samples_leaf=MIN_EYES_PER_LEAF, random_state=seed, n_jobs=-1
            )
            self._forests.append(forest.fit(eyes.inputs[members], gazes[members]))

    def __call__(self, patches: Image, head: Array) -> PairEstimates:
        """Each eye's gaze, as the mean answer of its nearest clusters' forests."""
        eyes = _Eyes.of(patches, head)
        answers = np.stack([forest.predict(eyes.inputs) for forest in self._forests], axis=1)  # (eyes, clusters, 2)
        gazes = answers.mean(axis=1, where=self._membership(eyes)[..., None])
        return PairEstimates(gazes.reshape(-1, 2, 2) * MIRROR)

    def _membership(self, eyes: _Eyes) -> Array:
        """Whether each cluster is among each eye's nearest (eyes, clusters)."""
        ranks = cdist(eyes.heads, self._centres).argsort(axis=1).argsort(axis=1)
        return ranks < NEAREST_CLUSTERS
