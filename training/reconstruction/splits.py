"""Which frames are exemplars and which are queries, in each of the paper's three settings (Section 4.2)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from models.errors import UserError
from models.geometry import Array, Image
from training.datasets.features import SINGLE_SHAPE, downsample
from training.datasets.views import Views, error_deg
from training.reconstruction.method import Method

FIXED_CAMERA = 5
"""The one that the paper uses."""
CHECKERBOARD_COLUMNS = 15
"""Of UT Multi-view's 16, which gives the paper's 75 exemplars and 75 queries."""
QUERIES_PER_EYE = 40
"""In the settings across poses and people."""
MIN_PEOPLE = 3
"""One is tested, and the settings are chosen by leaving out one of the others."""


class Split(NamedTuple):
    """Exemplars to fit a method to, and queries to test it on."""

    appearances: Array
    """(exemplars, d)"""
    gazes_mm: Array
    """(exemplars, 2), on the screen."""
    queries: Array
    """(queries, d)"""
    truth_mm: Array
    """(queries, 2)"""
    groups: Array | None = None
    """(exemplars,): each one's pose or person, where the queries have another."""

    def errors_deg(self, fitted: Method) -> Array:
        """Each query's error (queries,) under a method that was fitted to the exemplars."""
        return error_deg(fitted.predict(self.queries), self.truth_mm)


class _Group(NamedTuple):
    """One eye of one person in one pose."""

    patches: Image
    targets_mm: Array


def fixed_pose(person: Views, shape: tuple[int, int]) -> Split:
    """Fig. 3: one camera, both eyes downsampled to `shape`, and a checkerboard of targets in reading order."""
    xs_mm, ys_mm = person.targets_mm.round().T
    _, columns = np.unique(xs_mm, return_inverse=True)
    _, rows = np.unique(ys_mm, return_inverse=True)
    reading_order = np.lexsort((columns, rows))
    on_board = reading_order[columns[reading_order] < CHECKERBOARD_COLUMNS]
    is_exemplar = (columns[on_board] + rows[on_board]) % 2 == 0
    exemplars = on_board[is_exemplar]
    queries = on_board[~is_exemplar]

    appearances = downsample(person.patches[:, FIXED_CAMERA], shape).reshape(len(person.patches), -1)
    return Split(appearances[exemplars], person.targets_mm[exemplars], appearances[queries], person.targets_mm[queries])


def cross_pose(people: Iterable[Views]) -> Iterator[Split]:
    """Each eye on its own, with one pose left out: the first person's first, the second's second, and so on."""
    for number, person in enumerate(people):
        poses = person.patches.shape[1]
        for eye in (0, 1):
            groups = [_Group(person.patches[:, pose, eye], person.targets_mm) for pose in range(poses)]
            yield _leave_out(groups, number % poses)


def cross_subject(people: Sequence[Views]) -> Iterator[Split]:
    """Each eye on its own, with each person left out in turn. Within a split, one camera sees everyone."""
    if len(people) < MIN_PEOPLE:
        raise UserError("The cross-subject setting needs at least three people.")
    cameras = people[0].patches.shape[1]
    for number in range(len(people)):
        for eye in (0, 1):
            groups = [_Group(person.patches[:, number % cameras, eye], person.targets_mm) for person in people]
            yield _leave_out(groups, number)


def _leave_out(groups: list[_Group], held_out: int) -> Split:
    tested = groups[held_out]
    kept = groups[:held_out] + groups[held_out + 1 :]
    queries = np.random.default_rng(held_out).permutation(len(tested.patches))[:QUERIES_PER_EYE]
    return Split(
        appearances=downsample(np.concatenate([group.patches for group in kept]), SINGLE_SHAPE),
        gazes_mm=np.concatenate([group.targets_mm for group in kept]),
        queries=downsample(tested.patches[queries], SINGLE_SHAPE),
        truth_mm=tested.targets_mm[queries],
        groups=np.repeat(np.arange(len(kept)), [len(group.patches) for group in kept]),
    )
