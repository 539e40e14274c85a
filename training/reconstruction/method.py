"""The shape that every method has, and choosing its settings on the training set alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from models.geometry import Array

FOLDS = 10
MAX_HELD_OUT = 40
"""Of each fold."""


class Scaling:
    """To zero mean and a total variance of one, so that a setting means the same for every person."""

    def __init__(self, values: Array) -> None:
        self.mean, self.spread = values.mean(axis=0), float(np.sqrt(values.var(axis=0).sum())) or 1.0

    def apply(self, values: Array) -> Array:
        return (values - self.mean) / self.spread

    def undo(self, values: Array) -> Array:
        return values * self.spread + self.mean


@dataclass
class Method:
    """A subclass's fields are its settings. It sees `appearances` and `gazes` scaled."""

    def fit(self, appearances: Array, gazes: Array) -> Self:
        """`appearances` (n, d) and `gazes` (n, 2)."""
        self._inputs, self._outputs = Scaling(appearances), Scaling(gazes)
        self.appearances, self.gazes = self._inputs.apply(appearances), self._outputs.apply(gazes)
        self._prepare()
        return self

    def predict(self, appearances: Array) -> Array:
        return self._outputs.undo(self._estimate(self._inputs.apply(appearances)))

    def _prepare(self) -> None:
        """Most methods only keep their exemplars."""

    def _estimate(self, queries: Array) -> Array:
        raise NotImplementedError


def nearest(queries: Array, exemplars: Array, count: int) -> np.ndarray:
    """Indices (queries, count), the nearest first."""
    return cdist(queries, exemplars, "sqeuclidean").argsort(axis=1)[:, :count]


def grid(method: Method, **settings: Iterable[Any]) -> list[Method]:
    return [replace(method, **dict(zip(settings, values, strict=True))) for values in product(*settings.values())]


def choose(candidates: list[Method], appearances: Array, gazes: Array, groups: Array | None = None) -> Method:
    """The candidate that best predicts exemplars left out, fitted to them all. `groups` are left out together."""
    errors = np.zeros(len(candidates))
    for kept, held in _folds(len(gazes), groups) if len(candidates) > 1 else ():
        for index, candidate in enumerate(candidates):
            found = replace(candidate).fit(appearances[kept], gazes[kept]).predict(appearances[held])
            errors[index] += np.linalg.norm(found - gazes[held], axis=1).sum()
    return replace(candidates[errors.argmin()]).fit(appearances, gazes)


def _folds(count: int, groups: Array | None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    order = np.random.default_rng(0).permutation(count)
    folds = np.arange(count) % FOLDS if groups is None else np.unique(groups, return_inverse=True)[1][order] % 3
    for fold in np.unique(folds):
        yield order[folds != fold], order[folds == fold][:MAX_HELD_OUT]
