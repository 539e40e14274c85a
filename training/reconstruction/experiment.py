"""The paper's two tables: their settings, every method, and the values that each method's tuning may choose from."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from models.geometry import Array
from training.datasets.features import PAIR_SHAPES
from training.datasets.views import Views
from training.reconstruction.baselines import (
    AdaptiveLinear,
    LocalLinear,
    NearestNeighbours,
    SupportVectors,
    Triangulated,
)
from training.reconstruction.learned import BALANCES, LearnedMetric, LocalMetric
from training.reconstruction.method import Method
from training.reconstruction.rendered import render_views
from training.reconstruction.splits import Split, cross_pose, cross_subject, fixed_pose
from training.reconstruction.tuning import choose, grid
from training.terminal.progress import progress

REGULARIZED = "metric-regularized"
"""The paper's best method, with neighbourhoods that are larger than its own and may curve."""
REGULARIZED_FLAT = f"{REGULARIZED}, flat"
"""The same, with the paper's own neighbourhoods."""
PAPER_METHODS = "knn", "svr", "llr", "llr-tri", "alr", "metric", REGULARIZED
"""The rows of the paper's tables."""

FIXED_POSE_NEIGHBOURS = 8
CROSS_NEIGHBOURS = 10
"""The paper's k across poses or people, where there are more exemplars."""
RIDGES = 1e-9, 0.001, 0.003, 0.01, 0.03, 0.1
FLAT_WIDTH = 0.05
"""σ₁ and σ₂ for the flat method."""
RENDERED_PEOPLE = 3


class Trial(NamedTuple):
    """One split, and every method by name, tuned and fitted on its exemplars."""

    split: Split
    methods: dict[str, Method]


Results = dict[str, list[Trial]]
"""The trials of each setting, which is a column of a table."""


def run_table_1(people: list[Views]) -> Results:
    """One person in one pose, with each size of feature."""
    return _run({name: [fixed_pose(person, shape) for person in people] for name, shape in PAIR_SHAPES.items()})


def run_table_2(people: list[Views]) -> Results:
    """Across poses and across people, and then across the closer poses of rendered people."""
    rendered = (render_views(number) for number in range(RENDERED_PEOPLE))
    settings: dict[str, Iterable[Split]] = {
        "cross-pose": cross_pose(people),
        "cross-subject": cross_subject(people),
        "cross-pose, simulated": cross_pose(rendered),
    }
    return _run(settings)


def errors_by_method_deg(trials: list[Trial]) -> dict[str, Array]:
    """Each method's error at every query of a setting."""
    names = trials[0].methods
    return {name: np.concatenate([trial.split.errors_deg(trial.methods[name]) for trial in trials]) for name in names}


def _run(settings: dict[str, Iterable[Split]]) -> Results:
    results = {}
    for name, splits in settings.items():
        results[name] = [Trial(split, _fit_every_method(split)) for split in progress(splits, name)]
    return results


def _fit_every_method(split: Split) -> dict[str, Method]:
    """The paper's rows come first. In the last two, baselines may choose their number of neighbours too."""
    is_cross = split.groups is not None
    neighbours = CROSS_NEIGHBOURS if is_cross else FIXED_POSE_NEIGHBOURS
    return {
        "knn": _tune(NearestNeighbours(neighbours), split),
        "svr": _tune(SupportVectors(), split, gamma=(0.03, 0.1, 0.3), cost=(0.3, 3) if is_cross else (3, 10, 40)),
        "llr": _tune(LocalLinear(neighbours), split, ridge=RIDGES),
        "llr-tri": _tune(Triangulated(), split, ridge=RIDGES),
        "alr": _tune(AdaptiveLinear(), split, negative_total=(0, 0.1, 0.25, 0.5, 1, 2)),
        **_fit_learned_metrics(split, neighbours, is_cross),
        "knn, any k": _tune(NearestNeighbours(), split, neighbours=(1, 2, 3, 4, 6, 8, 16, 32)),
        "llr, any k": _tune(LocalLinear(), split, neighbours=(8, 12, 16, 24, 50), ridge=RIDGES[1:]),
    }


def _fit_learned_metrics(split: Split, neighbours: int, is_cross: bool) -> dict[str, Method]:
    """The metric's settings are chosen first, and then λ: once for the split, or across poses for each query."""
    flat = _tune(LearnedMetric(neighbours, width=FLAT_WIDTH), split, ridge=RIDGES, learned_share=(0.5, 1))
    curved_ridges = (0.0003, 0.003, 0.03, 0.1) if is_cross else (0.003, 0.008)
    curved = _tune(LearnedMetric(neighbours=50, learned_share=0.5, curvature=0.6), split, ridge=curved_ridges)
    if is_cross:
        return {
            "metric": _tune(LocalMetric(**asdict(curved)), split),
            REGULARIZED: _tune(LocalMetric(**asdict(curved), regularized=True), split),
            REGULARIZED_FLAT: _tune(LocalMetric(**asdict(flat), regularized=True), split),
        }
    return {
        "metric": curved,
        REGULARIZED: _tune(curved, split, balance=BALANCES),
        REGULARIZED_FLAT: _tune(flat, split, balance=BALANCES),
    }


def _tune[AnyMethod: Method](method: AnyMethod, split: Split, **settings: Iterable[float]) -> AnyMethod:
    """A copy of the method that is fitted to the split's exemplars, with the best of any `settings` given."""
    return choose(grid(method, **settings), split.appearances, split.gazes_mm, split.groups)
