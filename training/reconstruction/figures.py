"""The paper's Figs. 4 and 5."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from calibration.mapping.metric import log_affinities
from training.reconstruction.learned import BALANCES, LearnedMetric
from training.reconstruction.method import Method
from training.reconstruction.protocols import Split


def plot_affinities(split: Split, path: Path) -> None:
    fitted = LearnedMetric(width=0.05).fit(split.appearances, split.gazes_mm)
    spaces = {"Appearance": fitted.appearances, "Gaze": fitted.gazes, "Appearance, learned metric": fitted.projected}
    figure = Figure((11, 3.9), layout="constrained")
    for axes, (title, points) in zip(figure.subplots(1, 3), spaces.items(), strict=True):
        image = axes.imshow(np.exp(log_affinities(points, np.eye(points.shape[1]), fitted.width)), vmin=0, vmax=0.2)
        axes.set(title=title, xlabel="Training target, row by row")
    figure.colorbar(image, ax=figure.axes, label="Affinity", shrink=0.8)
    figure.savefig(path)


def plot_balance(curves: dict[str, list[tuple[Split, Method]]], path: Path) -> None:
    """Test error at each λ, with each person's other settings as chosen."""
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    for name, people in curves.items():
        errors_deg = [
            np.mean([_error_deg(split, replace(method, balance=balance)) for split, method in people])  # type: ignore[call-arg]
            for balance in BALANCES
        ]
        axes.plot(BALANCES, errors_deg, "o-", label=name)
    axes.set_xscale("symlog", linthresh=BALANCES[1])
    axes.set(xlabel="λ", ylabel="Mean error, °", xlim=(0, None))
    axes.legend()
    figure.savefig(path)


def _error_deg(split: Split, method: Method) -> float:
    return float(split.errors_deg(method.fit(split.appearances, split.gazes_mm)).mean())
