"""Our results in the form of the paper's tables, with its own figures below them."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.geometry import Array
from training.are_net.ablation import Ablation
from training.are_net.measures import SUBSTITUTES, ChoiceErrors
from training.are_net.methods import FORESTS, NAMES
from training.are_net.protocols import Comparison
from training.terminal.tables import mean_and_spread, print_table

CHOICES = "Two eyes", "E-Net's choice", "Better eye", "Worse eye", "Gap", "Near eye", "Frontal eye", "Face's centre"
"""The headings for the fields of `ChoiceErrors`."""
MPIIGAZE_PEOPLE = [f"p{number:02d}" for number in range(15)]

# The errors in degrees that the paper reports on MPIIGaze, with each person left out in turn.
PAPER_TABLE_1 = {
    "Single Eye": (4.9, 7.1, 5.8, 6.5, 5.9, 6.4, 5.6, 7.6, 6.6, 7.7, 6.0, 6.0, 6.1, 6.9, 5.5),
    "AR-Net": (4.0, 4.4, 5.9, 6.8, 3.7, 6.1, 4.3, 5.8, 6.0, 7.1, 6.5, 5.5, 5.6, 6.8, 6.2),
    "ARE-Net": (3.8, 3.4, 5.1, 5.0, 3.2, 6.2, 3.9, 5.6, 5.5, 5.7, 6.7, 5.1, 4.0, 5.7, 6.3),
}
PAPER_TABLE_2 = {
    FORESTS: ChoiceErrors(8.0, np.nan, 6.7, 9.4, 2.7, 8.1, 8.1, np.nan),
    "Single Eye": ChoiceErrors(6.3, np.nan, 5.0, 7.6, 2.6, 6.2, 6.4, np.nan),
    "AR-Net": ChoiceErrors(5.7, np.nan, 5.3, 6.0, 0.7, 5.6, 5.7, np.nan),
    "ARE-Net": ChoiceErrors(5.0, 4.9, 4.8, 5.2, 0.4, 5.0, 5.0, np.nan),
}
PAPER_TABLE_3 = {"Left eye": (6.3, 6.1, 8.5, 10.7), "Right eye": (6.2, 6.1, 7.9, 9.3)}


def print_comparison(result: Comparison) -> None:
    """Tables 1 to 3. The paper's Table 1 is shown only if its columns are the same people."""
    by_person = {method: [person.two_eyes for person in people] for method, people in result.by_choice.items()}
    if result.is_within_dataset and result.names == MPIIGAZE_PEOPLE:
        by_person |= _from_paper(PAPER_TABLE_1)
    rows = {method: [*errors_deg, float(np.mean(errors_deg))] for method, errors_deg in by_person.items()}
    print_table("Table 1, °", [*result.names, "mean"], rows)
    _print_choices("Table 2, °", result.by_choice)
    _print_one_eye("Table 3, °", result.one_eye_deg)


def print_ablation(result: Ablation) -> None:
    """Each network's error in each test, and whether they rank as in the paper. Then Tables 2 and 3."""
    tests = result.errors_deg.values()
    rows = {name: [mean_and_spread(test[name]) for test in tests] for name in NAMES.values()}
    rows["The paper's order holds"] = ["yes" if _ranks_as_in_paper(test) else "no" for test in tests]
    seeds = len(result.one_eye_deg)
    print_table(f"Error, ° (± over {seeds} seeds)", result.errors_deg.keys(), rows)
    for test, by_choice in result.by_choice.items():
        _print_choices(f"{test}, °", by_choice)
    _print_one_eye("Rendered, one eye, °", result.one_eye_deg)


def _ranks_as_in_paper(errors_deg: dict[str, list[float]]) -> bool:
    single_eye, ar_net, are_net = (float(np.mean(errors_deg[name])) for name in NAMES.values())
    return are_net < ar_net < single_eye


def _print_choices(title: str, by_choice: dict[str, list[ChoiceErrors]]) -> None:
    rows = {method: np.mean(errors, axis=0) for method, errors in by_choice.items()}
    print_table(title, CHOICES, rows | _from_paper(PAPER_TABLE_2))


def _print_one_eye(title: str, errors_deg: list[Array]) -> None:
    left_deg, right_deg = np.mean(errors_deg, axis=0)
    rows = {"Left eye": left_deg, "Right eye": right_deg}
    print_table(title, SUBSTITUTES, rows | _from_paper(PAPER_TABLE_3))


def _from_paper(table: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
    return {f"{name}, paper (MPIIGaze)": list(row) for name, row in table.items()}
