"""Which exemplars train and which test (Section 4.2), and how every method is tuned and judged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from models.errors import UserError
from models.geometry import Array
from models.normalize import DISTANCE_MM
from training.datasets.features import SINGLE_SHAPE, downsample
from training.datasets.views import Views
from training.reconstruction import baselines
from training.reconstruction.learned import BALANCES, LearnedMetric, LocalMetric
from training.reconstruction.method import Method, choose, grid

CAMERA = 5
RIDGES = 1e-9, 0.001, 0.003, 0.01, 0.03, 0.1
TESTED_PER_EYE = 40
BEST = "metric-regularized"
PAPER_METHODS = "knn", "svr", "llr", "llr-tri", "alr", "metric", BEST


class Split(NamedTuple):
    appearances: Array
    gazes_mm: Array
    queries: Array
    truth_mm: Array
    groups: Array | None = None
    """Each exemplar's pose or person, where the queries have another."""

    def errors_deg(self, method: Method) -> Array:
        return error_deg(method.predict(self.queries), self.truth_mm)


def error_deg(points_mm: Array, truth_mm: Array) -> Array:
    """Eq. 30."""
    return np.degrees(np.arctan(np.linalg.norm(points_mm - truth_mm, axis=-1) / DISTANCE_MM))


def fixed_pose(person: Views, shape: tuple[int, int]) -> Split:
    """Fig. 3: a checkerboard of the first 15 columns, with the exemplars in reading order."""
    column, row = (np.unique(axis.round(), return_inverse=True)[1] for axis in person.targets_mm.T)
    order = np.lexsort((column, row))
    trains, tests = (order[(column[order] < 15) & ((column + row)[order] % 2 == parity)] for parity in (0, 1))
    features = downsample(person.patches[:, CAMERA], shape).reshape(len(order), -1)
    return Split(features[trains], person.targets_mm[trains], features[tests], person.targets_mm[tests])


def cross_pose(people: Iterable[Views]) -> Iterator[Split]:
    """Each eye on its own, with one pose left out: the first person's first, the second's second, and so on."""
    for number, person in enumerate(people):
        poses = person.patches.shape[1]
        for eye in (0, 1):
            by_pose = [(person.patches[:, pose, eye], person.targets_mm) for pose in range(poses)]
            yield _leave_out(by_pose, number % poses)


def cross_subject(people: Sequence[Views]) -> Iterator[Split]:
    """Each eye on its own, with one person left out, and everyone seen by the same camera."""
    if len(people) < 3:
        raise UserError("The cross-subject setting needs at least three people.")
    for number in range(len(people)):
        for eye in (0, 1):
            camera = number % people[0].patches.shape[1]
            yield _leave_out([(person.patches[:, camera, eye], person.targets_mm) for person in people], number)


def _leave_out(parts: list[tuple[Array, Array]], held: int) -> Split:
    patches, truth_mm = parts.pop(held)
    tested = np.random.default_rng(held).permutation(len(patches))[:TESTED_PER_EYE]
    kept_patches, gazes_mm = map(np.concatenate, zip(*parts, strict=True))
    groups = np.repeat(np.arange(len(parts)), [len(targets) for _, targets in parts])
    queries = downsample(patches[tested], SINGLE_SHAPE)
    return Split(downsample(kept_patches, SINGLE_SHAPE), gazes_mm, queries, truth_mm[tested], groups)


def fit_all(split: Split) -> dict[str, Method]:
    """Every method, with its settings chosen on the split's exemplars. The paper's own rows come first."""

    def best(method: Method, **settings: Iterable[float]) -> Method:
        return choose(grid(method, **settings), split.appearances, split.gazes_mm, split.groups)

    varied = split.groups is not None
    k = 10 if varied else 8
    fitted = {
        "knn": best(baselines.NearestNeighbours(k)),
        "svr": best(baselines.SupportVectors(), sharpness=(0.03, 0.1, 0.3), cost=(0.3, 3) if varied else (3, 10, 40)),
        "llr": best(baselines.LocalLinear(k), ridge=RIDGES),
        "llr-tri": best(baselines.Triangulated(), ridge=RIDGES),
        "alr": best(baselines.AdaptiveLinear(), negative=(0, 0.1, 0.25, 0.5, 1, 2)),
    }
    strict = best(LearnedMetric(k, width=0.05), ridge=RIDGES, share=(0.5, 1))
    free = best(
        LearnedMetric(50, share=0.5, curvature=0.6), ridge=(0.0003, 0.003, 0.03, 0.1) if varied else (0.003, 0.008)
    )
    if varied:
        for name, method, regularized in (("metric", free, False), (BEST, free, True), (f"{BEST}, flat", strict, True)):
            fitted[name] = best(replace(LocalMetric(**asdict(method)), regularized=regularized))
    else:
        fitted["metric"], fitted[BEST] = free, best(free, balance=BALANCES)
        fitted[f"{BEST}, flat"] = best(strict, balance=BALANCES)
    fitted["knn, any k"] = best(baselines.NearestNeighbours(), neighbours=(1, 2, 3, 4, 6, 8, 16, 32))
    fitted["llr, any k"] = best(baselines.LocalLinear(), neighbours=(8, 12, 16, 24, 50), ridge=RIDGES[1:])
    return fitted
