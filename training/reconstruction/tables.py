"""Our results in the form of the paper's tables, with its own figures beside them."""

import json
import time
from collections import defaultdict

import numpy as np
from scipy.stats import wilcoxon

from models.geometry import Array
from training.reconstruction.experiment import PAPER_METHODS, REGULARIZED, Results, errors_by_method_deg
from training.terminal.tables import Cell, mean_and_spread, print_table

PAPER_ERRORS_DEG = {
    "30-D": (2.49, 1.32, 1.23, 1.27, 1.23, 1.14, 1.08),
    "64-D": (2.47, 1.05, 1.11, 1.14, 1.06, 0.95, 0.92),
    "cross-pose": (4.27, 6.46, 4.31, 8.37, 7.28, 3.63, 3.39),
    "cross-subject": (7.51, 7.57, 7.93, 8.86, 7.75, 6.34, 6.14),
}
"""Its Tables 1 and 2, in the order of `PAPER_METHODS`."""


def print_errors(results: Results) -> None:
    """A row for each method. Each setting has columns for our error, its p-value, and any error in the paper."""
    columns = []
    rows: dict[str, list[Cell]] = defaultdict(list)
    for setting, trials in results.items():
        errors_deg = errors_by_method_deg(trials)
        columns += [setting, "p"]
        for method, errors in errors_deg.items():
            rows[method] += [mean_and_spread(errors), _p_value(errors, errors_deg[REGULARIZED])]
        if setting in PAPER_ERRORS_DEG:
            published = dict(zip(PAPER_METHODS, PAPER_ERRORS_DEG[setting], strict=True))
            columns.append("paper")
            for method, row in rows.items():
                row.append(published.get(method, ""))
    print_table("Error, °", columns, rows)
    print(f"p is from Wilcoxon's signed-rank test against {REGULARIZED}.")


def print_json(results: Results) -> None:
    """The mean error of each of the paper's methods in each setting, for programs to read."""
    means_deg = {}
    for setting, trials in results.items():
        errors_deg = errors_by_method_deg(trials)
        means_deg[setting] = {method: round(errors_deg[method].mean(), 4) for method in PAPER_METHODS}
    print(json.dumps(means_deg))


def print_query_times(results: Results) -> None:
    """Time the regularised method on each setting's first split, with one query at a time as in live tracking."""
    for setting, trials in results.items():
        split, methods = trials[0]
        start_s = time.perf_counter()
        for query in split.queries:
            methods[REGULARIZED].predict(query[None])
        elapsed_ms = 1000 * (time.perf_counter() - start_s)
        print(f"One query, {setting}: {elapsed_ms / len(split.queries):.2f} ms")


def _p_value(errors: Array, reference: Array) -> str:
    """Blank if the errors are the same, since the test then has nothing to rank."""
    if np.array_equal(errors, reference):
        return ""
    return f"{wilcoxon(errors, reference).pvalue:.1g}"
