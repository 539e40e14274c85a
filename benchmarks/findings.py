"""How often simulated studies give back what was planted in them, and how often they find what was not.

python benchmarks/findings.py [STUDIES]
"""

import sys
from pathlib import Path
from statistics import fmean

from timing import print_header, print_row

from app.analysis.findings import Findings, Pair
from app.analysis.intervals import SIGNIFICANCE
from app.analysis.measures import DWELL, GAZE_SHARE, MEASURES
from app.storage.recording import read_recording
from tests.app.planted import Plan, simulate

TEMPLATE = Path(__file__).parents[1] / "tests/fixtures/version-3"
PRICE = Pair("Price", "regular", "sale")
SHARE = MEASURES.index(GAZE_SHARE)
FIRST_SEED = 1000
"""The tests use lower ones."""
USUAL_STUDIES = 200


def judge(plan: Plan, findings: Findings) -> dict[str, bool | float]:
    """What one study gave. A figure that does not apply to it is left out."""
    estimates = findings.differences[PRICE].estimates
    outcome: dict[str, bool | float] = {
        "Difference found": any(
            each.corrected_p_values[SHARE] < SIGNIFICANCE for each in findings.differences.values()
        ),
        "Its interval holds the truth": estimates.low[SHARE] <= plan.difference_percent <= estimates.high[SHARE],
        "Moment found": bool(findings.divergences),
    }
    if plan.effect:
        planted_ms = plan.difference_percent / 100 * plan.trial_ms
        outcome["Dwell, of the planted time"] = estimates.mean[MEASURES.index(DWELL)] / planted_ms
        if divergence := findings.divergences.get(PRICE):
            outcome["Its interval holds the moment"] = (
                divergence.onset_low_ms <= plan.change_ms <= divergence.onset_high_ms
            )
    return outcome


def main(studies: int) -> None:
    template = read_recording(TEMPLATE)
    columns = "Difference found", "Its interval holds the truth", "Moment found", "Its interval holds the moment"
    columns += ("Dwell, of the planted time",)
    print_header("Design", "Effect", *columns)
    for is_between in (False, True):
        for effect in (0.3, 0.1, 0):
            outcomes = []
            for seed in range(FIRST_SEED, FIRST_SEED + studies):
                plan = Plan(effect=effect, is_between=is_between, change_ms=800 + seed * 37 % 1800, seed=seed)
                outcomes.append(judge(plan, simulate(plan, template).results().findings()))
            figures = [[outcome[column] for outcome in outcomes if column in outcome] for column in columns]
            design = "Two groups" if is_between else "Everyone has both"
            print_row(design, f"{effect:.0%}", *(f"{fmean(each):.0%}" if each else "" for each in figures))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else USUAL_STUDIES)
