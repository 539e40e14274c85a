"""Whether ARE-Net beats AR-Net, and AR-Net beats Single Eye, at one width and one budget."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from training.are_net.measures import errors_by_choice_deg, one_eye_errors_deg
from training.are_net.protocols import FORESTS, fit_forests, print_choices, print_one_eye
from training.are_net.runs import NAMES, estimator, trained
from training.augment.film import filmed
from training.datasets.pairs import Pairs
from training.datasets.rendered import render_person
from training.datasets.views import Views
from training.evaluate.eyes import ut_errors_deg
from training.network.recipe import Recipe, Variant
from training.terminal.tables import print_table

TEST_STREAM = 2
"""Of seeds. Its people are never trained on."""


def ablate(people: list[Pairs], real: list[Views], recipe: Recipe, seeds: int, tested: int, out: Path) -> None:
    unseen = [render_person(index, TEST_STREAM) for index in range(tested)]
    tests = {"Rendered, clean": filmed(unseen), "Rendered, one eye degraded": filmed(unseen, spoiled_share=1)}
    by_choice: dict[str, dict[str, list]] = {test: defaultdict(list) for test in tests}
    summary, one_eye = defaultdict(list), []
    forests = fit_forests(people, 0)
    for test, pairs in tests.items():
        by_choice[test][FORESTS].append(errors_by_choice_deg(forests, pairs))
    for seed in range(seeds):
        for variant, name in NAMES.items():
            network = trained(people, recipe.model_copy(update={"variant": variant, "seed": seed}), out)
            estimate = estimator(network, variant)
            for test, pairs in tests.items():
                by_choice[test][name].append(errors_by_choice_deg(estimate, pairs))
            summary[name].append([by_choice[test][name][-1][0] for test in tests])
            if real:
                summary[name][-1].append(np.mean([ut_errors_deg(person, network) for person in real]))
            if variant == Variant.ARE_NET:
                one_eye.append(one_eye_errors_deg(estimate, tests["Rendered, clean"], filmed(people[:20])))
    means = np.array([np.mean(rows, axis=0) for rows in summary.values()])
    table = {
        name: [f"{np.mean(v):.2f} ± {np.std(v):.2f}" for v in np.transpose(rows)] for name, rows in summary.items()
    }
    table["The paper's order holds"] = ["yes" if (np.diff(column) < 0).all() else "no" for column in means.T]
    print_table(f"Error, ° (± over {seeds} seeds)", [*tests, *["UT Multi-view, calibrated"][: len(real)]], table)
    for test, results in by_choice.items():
        print_choices(f"{test}, °", results)
    print_one_eye("Rendered, one eye, °", one_eye)
