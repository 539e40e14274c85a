"""Whether ARE-Net beats AR-Net, and AR-Net beats Single Eye, at one width and one budget."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.geometry import Array
from training.are_net.measures import ChoiceErrors, errors_by_choice_deg, one_eye_errors_deg
from training.are_net.methods import FORESTS, NAMES, train_each_variant, train_forests
from training.are_net.protocols import STRANGERS
from training.augment.film import filmed
from training.datasets.pairs import Pairs
from training.datasets.rendered import render_person
from training.datasets.views import Views
from training.evaluate.ut import ut_errors_deg
from training.network.recipe import Recipe, Variant

TEST_STREAM = 2
"""A person's seed is (stream, index). People from this stream are never trained on."""
CLEAN = "Rendered, clean"
DEGRADED = "Rendered, one eye degraded"
REAL = "UT Multi-view, calibrated"


class Ablation(NamedTuple):
    """Every list has an entry for each seed, except that the forests are trained only once."""

    errors_deg: dict[str, dict[str, list[float]]]
    """The mean error, for each test's name and then each network's."""
    by_choice: dict[str, dict[str, list[ChoiceErrors]]]
    """For each rendered test's name, and then each method's."""
    one_eye_deg: list[Array]
    """ARE-Net's on the clean test, from `one_eye_errors_deg`."""


def ablate(people: list[Pairs], real: list[Views], recipe: Recipe, seeds: int, unseen: int, out: Path) -> Ablation:
    """Train each variant on `people` with several seeds. Test on `unseen` new rendered people, and any `real` ones."""
    new_people = [render_person(index, TEST_STREAM) for index in range(unseen)]
    tests = {CLEAN: filmed(new_people), DEGRADED: filmed(new_people, spoiled_share=1)}
    strangers = filmed(people[:STRANGERS])
    result = Ablation(
        errors_deg=defaultdict(lambda: defaultdict(list)),
        by_choice=defaultdict(lambda: defaultdict(list)),
        one_eye_deg=[],
    )

    forests = train_forests(people, seed=0)
    for test, pairs in tests.items():
        result.by_choice[test][FORESTS].append(errors_by_choice_deg(forests, pairs))
    for seed in range(seeds):
        methods = train_each_variant(people, recipe.model_copy(update={"seed": seed}), out)
        for name, method in methods.items():
            for test, pairs in tests.items():
                errors = errors_by_choice_deg(method, pairs)
                result.by_choice[test][name].append(errors)
                result.errors_deg[test][name].append(float(errors.two_eyes))
            if real:
                errors_deg = [ut_errors_deg(person, method.network) for person in real]
                result.errors_deg[REAL][name].append(float(np.mean(errors_deg)))
        result.one_eye_deg.append(one_eye_errors_deg(methods[NAMES[Variant.ARE_NET]], tests[CLEAN], strangers))
    return result
