"""`gaze-train evaluate reconstruction`."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from models.geometry import Array
from training.terminal.progress import progress
from training.terminal.tables import print_table

PAPER = {
    "30-D": (2.49, 1.32, 1.23, 1.27, 1.23, 1.14, 1.08),
    "64-D": (2.47, 1.05, 1.11, 1.14, 1.06, 0.95, 0.92),
    "cross-pose": (4.27, 6.46, 4.31, 8.37, 7.28, 3.63, 3.39),
    "cross-subject": (7.51, 7.57, 7.93, 8.86, 7.75, 6.34, 6.14),
}
"""Its Tables 1 and 2."""
RENDERED_PEOPLE = 3


def reconstruction(
    folder: Annotated[Path, typer.Argument(help="UT Multi-view as published, or as sNN.npz files.")],
    cross: Annotated[bool, typer.Option("--cross", help="Table 2, across poses and people, for Table 1.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the mean errors as JSON.")] = False,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Write Figs. 4 and 5 there.")] = None,
) -> None:
    """The tables of Yu, Zhou and Wu (2016), beside theirs: the error in degrees."""
    from training.datasets.features import PAIR_SHAPES
    from training.datasets.ut import read_views
    from training.reconstruction import protocols

    if cross and plots:
        raise typer.BadParameter("The figures belong to Table 1, so leave out --cross.", param_hint="--plots")
    people = read_views(folder)
    settings: dict[str, Iterable[protocols.Split]]
    if cross:
        from training.reconstruction.rendered import render_views

        settings = {
            "cross-pose": protocols.cross_pose(people),
            "cross-subject": protocols.cross_subject(people),
            "cross-pose, simulated": protocols.cross_pose(map(render_views, range(RENDERED_PEOPLE))),
        }
    else:
        settings = {name: [protocols.fixed_pose(each, shape) for each in people] for name, shape in PAIR_SHAPES.items()}
    fits = {
        name: [(split, protocols.fit_all(split)) for split in progress(splits, name)]
        for name, splits in settings.items()
    }
    errors: dict[str, dict[str, Array]] = {
        name: {method: np.concatenate([split.errors_deg(all[method]) for split, all in done]) for method in done[0][1]}
        for name, done in fits.items()
    }
    if plots:
        _plot(fits, plots)
    if as_json:
        means = {
            name: {m: round(found[m].mean(), 4) for m in protocols.PAPER_METHODS} for name, found in errors.items()
        }
        print(json.dumps(means))
        return
    _print_errors(errors)
    for name, ((split, methods), *_) in fits.items():
        start = time.perf_counter()
        for query in split.queries:
            methods[protocols.BEST].predict(query[None])
        print(f"One query, {name}: {1000 * (time.perf_counter() - start) / len(split.queries):.2f} ms")


def _print_errors(errors: dict[str, dict[str, Array]]) -> None:
    from scipy.stats import wilcoxon

    from training.reconstruction.protocols import BEST, PAPER_METHODS

    columns: list[str] = []
    rows: dict[str, list[str | float]] = defaultdict(list)
    for name, found in errors.items():
        columns += [name, "p", *(["paper"] if name in PAPER else [])]
        published = dict(zip(PAPER_METHODS, PAPER.get(name, ()), strict=False))
        for method, values in found.items():
            p = "" if np.array_equal(values, found[BEST]) else f"{wilcoxon(values, found[BEST]).pvalue:.1g}"
            rows[method] += [f"{values.mean():.2f} ± {values.std():.2f}", p]
            rows[method] += [published.get(method, "")] if published else []
    print_table("Error, °", columns, rows)
    print(f"p is from Wilcoxon's signed-rank test against {BEST}.")


def _plot(fits: dict[str, list[Any]], folder: Path) -> None:
    from training.reconstruction.figures import plot_affinities, plot_balance
    from training.reconstruction.protocols import BEST

    folder.mkdir(parents=True, exist_ok=True)
    plot_affinities(fits["30-D"][0][0], folder / "affinities.png")
    curves = {
        f"{name}, {method}": [(split, methods[method]) for split, methods in done]
        for name, done in fits.items()
        for method in (BEST, f"{BEST}, flat")
    }
    plot_balance(curves, folder / "lambda.png")
