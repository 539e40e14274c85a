"""Chooses a method's settings by cross-validation, on the training exemplars alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from models.geometry import Array
from training.reconstruction.method import Method

FOLDS = 10
GROUP_FOLDS = 3
"""The number of folds where whole poses or people are left out."""
MAX_HELD_OUT = 40
"""The most exemplars of one fold that are predicted."""


class _Fold(NamedTuple):
    """Indices of exemplars."""

    kept: Array
    held_out: Array


def grid[AnyMethod: Method](method: AnyMethod, **settings: Iterable[Any]) -> list[AnyMethod]:
    """A copy of `method` for each combination of these values of its fields."""
    combinations = [dict(zip(settings, values, strict=True)) for values in product(*settings.values())]
    return [replace(method, **combination) for combination in combinations]


def choose[AnyMethod: Method](
    candidates: list[AnyMethod], appearances: Array, gazes: Array, groups: Array | None = None
) -> AnyMethod:
    """The candidate that best predicts exemplars which it was not given, fitted at last to them all.

    Exemplars with the same number in `groups` (n,) are left out together.
    """
    total_errors = np.zeros(len(candidates))
    if len(candidates) > 1:
        for kept, held_out in _folds(len(gazes), groups):
            for index, candidate in enumerate(candidates):
                fitted = replace(candidate).fit(appearances[kept], gazes[kept])
                residuals = fitted.predict(appearances[held_out]) - gazes[held_out]
                total_errors[index] += np.linalg.norm(residuals, axis=1).sum()
    return replace(candidates[total_errors.argmin()]).fit(appearances, gazes)


def _folds(count: int, groups: Array | None) -> Iterator[_Fold]:
    shuffled = np.random.default_rng(0).permutation(count)
    if groups is None:
        fold_of_each = np.arange(count) % FOLDS
    else:
        _, group_numbers = np.unique(groups, return_inverse=True)
        fold_of_each = group_numbers[shuffled] % GROUP_FOLDS
    for fold in np.unique(fold_of_each):
        in_fold = fold_of_each == fold
        yield _Fold(kept=shuffled[~in_fold], held_out=shuffled[in_fold][:MAX_HELD_OUT])
