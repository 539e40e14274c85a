"""The shape that every method in the experiment has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from models.geometry import Array


class Scaling(NamedTuple):
    """Takes rows to a mean of zero and a total variance of one, so that a setting means the same for every person."""

    mean: Array
    spread: float

    @classmethod
    def of(cls, rows: Array) -> Scaling:
        """The scaling for rows (n, d). If they are all alike, it only centres them."""
        spread = float(np.sqrt(rows.var(axis=0).sum()))
        return cls(rows.mean(axis=0), spread or 1.0)

    def apply(self, rows: Array) -> Array:
        """The rows, centred and scaled."""
        return (rows - self.mean) / self.spread

    def undo(self, rows: Array) -> Array:
        """The inverse of `apply`."""
        return rows * self.spread + self.mean


@dataclass
class Method(ABC):
    """A way to find gazes from appearances. A subclass's fields are its settings, and it sees only scaled values."""

    def fit(self, appearances: Array, gazes: Array) -> Self:
        """Learn from exemplars with `appearances` (n, d) and `gazes` (n, 2)."""
        self._appearance_scaling = Scaling.of(appearances)
        self._gaze_scaling = Scaling.of(gazes)
        self.appearances = self._appearance_scaling.apply(appearances)
        self.gazes = self._gaze_scaling.apply(gazes)
        self._prepare()
        return self

    def predict(self, queries: Array) -> Array:
        """The gazes (m, 2) for `queries` (m, d), in the units of those that were fitted."""
        scaled_gazes = self._estimate(self._appearance_scaling.apply(queries))
        return self._gaze_scaling.undo(scaled_gazes)

    def _prepare(self) -> None:  # noqa: B027 (It is optional, so it is not abstract.)
        """Learn from `self.appearances` and `self.gazes`. Most methods only need to keep them."""

    @abstractmethod
    def _estimate(self, queries: Array) -> Array:
        """`predict`, for scaled values."""


def nearest(queries: Array, exemplars: Array, count: int) -> Array:
    """The indices (queries, count) of the exemplars that are nearest to each query, with the nearest first."""
    return cdist(queries, exemplars, "sqeuclidean").argsort(axis=1)[:, :count]
