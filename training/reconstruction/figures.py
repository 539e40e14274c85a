"""The paper's Figs. 4 and 5, from the results of its Table 1."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from calibration.mapping.metric import log_affinities
from training.reconstruction.experiment import FLAT_WIDTH, REGULARIZED, REGULARIZED_FLAT, Results, Trial
from training.reconstruction.learned import BALANCES, LearnedMetric
from training.reconstruction.splits import Split
from training.reconstruction.tuning import grid


def write_figures(results: Results, folder: Path) -> None:
    """Write affinities.png, for the first person, and lambda.png, for everyone."""
    folder.mkdir(parents=True, exist_ok=True)
    _plot_affinities(results["30-D"][0].split).savefig(folder / "affinities.png")
    _plot_balance(results).savefig(folder / "lambda.png")


def _plot_affinities(split: Split) -> Figure:
    """Fig. 4: the exemplars' affinities by appearance, by gaze, and by appearance under the learned metric."""
    fitted = LearnedMetric(width=FLAT_WIDTH).fit(split.appearances, split.gazes_mm)
    spaces = {"Appearance": fitted.appearances, "Gaze": fitted.gazes, "Appearance, learned metric": fitted.projected}
    figure = Figure((11, 3.9), layout="constrained")
    for axes, (title, points) in zip(figure.subplots(1, 3), spaces.items(), strict=True):
        euclidean = np.eye(points.shape[1])
        affinities = np.exp(log_affinities(points, euclidean, fitted.width))
        image = axes.imshow(affinities, vmin=0, vmax=0.2)
        axes.set(title=title, xlabel="Training target, row by row")
    figure.colorbar(image, ax=figure.axes, label="Affinity", shrink=0.8)
    return figure


def _plot_balance(results: Results) -> Figure:
    """Fig. 5: the test error at each λ."""
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    for setting, trials in results.items():
        for method in (REGULARIZED, REGULARIZED_FLAT):
            errors_deg = np.mean([_errors_by_balance_deg(trial, method) for trial in trials], axis=0)
            axes.plot(BALANCES, errors_deg, "o-", label=f"{setting}, {method}")
    axes.set_xscale("symlog", linthresh=BALANCES[1])  # A plain logarithmic axis has no place for λ = 0.
    axes.set(xlabel="λ", ylabel="Mean error, °", xlim=(0, None))
    axes.legend()
    return figure


def _errors_by_balance_deg(trial: Trial, method: str) -> list[float]:
    """One person's mean error at each λ, with the method's other settings as they were chosen."""
    split = trial.split
    candidates = grid(trial.methods[method], balance=BALANCES)
    return [split.errors_deg(each.fit(split.appearances, split.gazes_mm)).mean() for each in candidates]
