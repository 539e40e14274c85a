"""The experiments of Cheng et al. 2018, Section 5: one person left out, or one dataset against another."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from models.errors import UserError
from models.geometry import Array
from training.are_net.forests import PoseForests
from training.are_net.measures import CHOICES, SUBSTITUTES, Estimator, errors_by_choice_deg, one_eye_errors_deg
from training.are_net.runs import NAMES, estimator, trained
from training.augment.film import filmed
from training.datasets.pairs import Pairs
from training.network.recipe import Recipe, Variant
from training.terminal.tables import print_table

People = dict[str, Pairs]

FORESTS = "RF"
MAX_LEFT_OUT = 60
MAX_FOREST_PAIRS = 60_000
PAPER_PEOPLE = {
    "Single Eye": (4.9, 7.1, 5.8, 6.5, 5.9, 6.4, 5.6, 7.6, 6.6, 7.7, 6.0, 6.0, 6.1, 6.9, 5.5),
    "AR-Net": (4.0, 4.4, 5.9, 6.8, 3.7, 6.1, 4.3, 5.8, 6.0, 7.1, 6.5, 5.5, 5.6, 6.8, 6.2),
    "ARE-Net": (3.8, 3.4, 5.1, 5.0, 3.2, 6.2, 3.9, 5.6, 5.5, 5.7, 6.7, 5.1, 4.0, 5.7, 6.3),
}
PAPER_CHOICES = {
    FORESTS: (8.0, np.nan, 6.7, 9.4, 2.7, 8.1, 8.1, np.nan),
    "Single Eye": (6.3, np.nan, 5.0, 7.6, 2.6, 6.2, 6.4, np.nan),
    "AR-Net": (5.7, np.nan, 5.3, 6.0, 0.7, 5.6, 5.7, np.nan),
    "ARE-Net": (5.0, 4.9, 4.8, 5.2, 0.4, 5.0, 5.0, np.nan),
}
PAPER_ONE_EYE = {"Left eye": (6.3, 6.1, 8.5, 10.7), "Right eye": (6.2, 6.1, 7.9, 9.3)}
"""Its Tables 1 to 3, on MPIIGaze with one person left out."""


def compare(people: People, tested: People | None, recipe: Recipe, out: Path) -> None:
    """Prints Tables 1 to 3. Without `tested`, each of `people` is left out in turn."""
    by_choice, one_eye = defaultdict(list), []
    for name, training, testing in _folds(people, tested):
        # Runs are found again by their data too, so that one folder never answers for another dataset.
        labels = hashlib.sha256(b"".join(person["gaze"].tobytes() for person in training)).hexdigest()[:8]
        methods, strangers = fit_methods(training, recipe, out / f"{name}-{labels}"), filmed(training[:20])
        for pairs in (filmed([person]) for person in testing):
            for method, estimate in methods.items():
                by_choice[method].append(errors_by_choice_deg(estimate, pairs))
            one_eye.append(one_eye_errors_deg(methods[NAMES[Variant.ARE_NET]], pairs, strangers))
    names = list(tested or people)
    per_person = {method: [row[0] for row in rows] for method, rows in by_choice.items()}
    if not tested and names == [f"p{number:02d}" for number in range(15)]:
        per_person |= beside(PAPER_PEOPLE)
    print_table("Table 1, °", [*names, "mean"], {name: [*row, np.mean(row)] for name, row in per_person.items()})
    print_choices("Table 2, °", by_choice)
    print_one_eye("Table 3, °", one_eye)


def fit_methods(people: list[Pairs], recipe: Recipe, folder: Path) -> dict[str, Estimator]:
    forests = fit_forests(people, recipe.seed)
    networks = {variant: trained(people, recipe.model_copy(update={"variant": variant}), folder) for variant in Variant}
    return {FORESTS: forests} | {NAMES[variant]: estimator(network, variant) for variant, network in networks.items()}


def fit_forests(people: list[Pairs], seed: int) -> Estimator:
    stride = sum(map(len, people)) // MAX_FOREST_PAIRS + 1
    forests = PoseForests(filmed([person[::stride] for person in people]), seed)
    return lambda patches, head: (forests.predict(patches, head), None)


def beside(table: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
    return {f"{name}, paper (MPIIGaze)": list(row) for name, row in table.items()}


def print_choices(title: str, results: dict[str, list[Array]]) -> None:
    print_table(title, CHOICES, {name: np.mean(rows, axis=0) for name, rows in results.items()} | beside(PAPER_CHOICES))


def print_one_eye(title: str, results: list[Array]) -> None:
    print_table(
        title, SUBSTITUTES, dict(zip(PAPER_ONE_EYE, np.mean(results, axis=0), strict=True)) | beside(PAPER_ONE_EYE)
    )


def _folds(people: People, tested: People | None) -> Iterator[tuple[str, list[Pairs], list[Pairs]]]:
    if tested:
        yield "everyone", list(people.values()), list(tested.values())
        return
    if not 2 <= len(people) <= MAX_LEFT_OUT:
        raise UserError(f"Leaving one person out takes 2 to {MAX_LEFT_OUT} people, not {len(people)}: give --test.")
    for name, held in people.items():
        yield f"without-{name}", [pairs for pairs in people.values() if pairs is not held], [held]
