"""The tables of docs/accuracy.md."""

from collections import defaultdict

import numpy as np
from scipy.stats import gmean

from models.geometry import Array
from training.evaluate.scores import Scores
from training.evaluate.simulated import PersonResult
from training.evaluate.sitting import TESTS
from training.evaluate.variants import WHOLE
from training.terminal.tables import print_table

IN_PERCENT = "Error, %"
IN_DEGREES = "Error, °"


def print_cases(names: list[str], scores: dict[str, list[Scores]]) -> None:
    """A row for each variant, from its `scores` on the cases with these names. Then the errors by confidence."""
    rows = {}
    for variant, cases in scores.items():
        means = [case.errors.mean() for case in cases]
        rows[variant] = [*means, gmean(means)]
    print_table(IN_PERCENT, [*names, "geometric mean"], rows)
    _print_confidence(IN_PERCENT, scores[WHOLE])


def print_simulated(people: list[PersonResult]) -> None:
    """A row for each variant. Then the whole tracker's errors for each kind of person, and by confidence."""
    variants = people[0].scores
    print_table(IN_DEGREES, TESTS, {variant: _mean_of_each_test(people, variant) for variant in variants})

    by_trait = defaultdict(list)
    for person in people:
        for trait in person.traits:
            by_trait[trait].append(person)
    rows = {f"{trait} ({len(group)})": _mean_of_each_test(group, WHOLE) for trait, group in sorted(by_trait.items())}
    print_table(IN_DEGREES, TESTS, rows)
    _print_confidence(IN_DEGREES, [Scores.join(person.scores[WHOLE]) for person in people])


def print_cameras(errors_deg: dict[str, Array]) -> None:
    """A row for each person, from their errors at each camera, with the means of the rows and the columns."""
    everyone_deg = np.mean(list(errors_deg.values()), axis=0)
    rows = errors_deg | {"mean": everyone_deg}
    cameras = [f"camera {camera}" for camera in range(len(everyone_deg))]
    print_table(IN_DEGREES, [*cameras, "mean"], {name: [*row, row.mean()] for name, row in rows.items()})


def _mean_of_each_test(people: list[PersonResult], variant: str) -> Array:
    means = [[test.errors.mean() for test in person.scores[variant]] for person in people]
    return np.mean(means, axis=0)


def _print_confidence(title: str, people: list[Scores]) -> None:
    """Frames are ranked within each person, so that the table does not merely tell easy people from hard ones."""
    thirds = np.mean([person.errors_by_confidence() for person in people], axis=0)
    print_table(title, ["lowest third", "middle third", "highest third"], {"By confidence": thirds})
