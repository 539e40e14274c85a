"""The experiments of Cheng et al. 2018, Section 5: one person left out, or one dataset against another."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from models.errors import UserError
from models.geometry import Array
from training.are_net.measures import ChoiceErrors, Estimator, errors_by_choice_deg, one_eye_errors_deg
from training.are_net.methods import FORESTS, NAMES, train_each_variant, train_forests
from training.augment.film import filmed
from training.datasets.pairs import Pairs
from training.network.recipe import Recipe, Variant

People = dict[str, Pairs]

MAX_LEFT_OUT = 60
"""Every person who is left out costs three networks."""
STRANGERS = 20
"""Table 3's substitute eyes come from this many of the training people."""


class Comparison(NamedTuple):
    """Every list has an entry for each tested person."""

    names: list[str]
    is_within_dataset: bool
    by_choice: dict[str, list[ChoiceErrors]]
    """For each method's name."""
    one_eye_deg: list[Array]
    """ARE-Net's, from `one_eye_errors_deg`."""


class Fold(NamedTuple):
    """Who is trained on, and who is then tested."""

    name: str
    training: list[Pairs]
    tested: list[Pairs]

    @property
    def folder_name(self) -> str:
        """Where its networks are kept. A hash of the labels stops one dataset's from answering for another's."""
        labels = b"".join(person["gaze"].tobytes() for person in self.training)
        return f"{self.name}-{hashlib.sha256(labels).hexdigest()[:8]}"


def compare(people: People, tested: People | None, recipe: Recipe, out: Path) -> Comparison:
    """Train every method on `people`, and test it on `tested`. Without those, each of `people` is left out in turn."""
    folds = [Fold("everyone", list(people.values()), list(tested.values()))] if tested else leave_each_out(people)
    by_choice = defaultdict(list)
    one_eye_deg = []
    for fold in folds:
        methods: dict[str, Estimator] = {FORESTS: train_forests(fold.training, recipe.seed)}
        methods.update(train_each_variant(fold.training, recipe, out / fold.folder_name))
        strangers = filmed(fold.training[:STRANGERS])
        for person in fold.tested:
            pairs = filmed([person])
            for name, method in methods.items():
                by_choice[name].append(errors_by_choice_deg(method, pairs))
            one_eye_deg.append(one_eye_errors_deg(methods[NAMES[Variant.ARE_NET]], pairs, strangers))
    return Comparison(list(tested or people), not tested, by_choice, one_eye_deg)


def leave_each_out(people: People) -> list[Fold]:
    """A fold for each person, which trains on all the others. Raises `UserError` for too few or too many."""
    if not 2 <= len(people) <= MAX_LEFT_OUT:
        raise UserError(f"Leaving one person out takes 2 to {MAX_LEFT_OUT} people, not {len(people)}: give --test.")
    folds = []
    for left_out in people:
        others = [pairs for name, pairs in people.items() if name != left_out]
        folds.append(Fold(f"without-{left_out}", others, [people[left_out]]))
    return folds
