"""A run's loss and error at every step, as a table and a picture."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from calibration.files import write_atomic

MAX_PLOTTED_POINTS = 200
"""Each is the mean of a stretch of steps, since single batches are noisy."""


class CurvePoint(NamedTuple):
    """How one training step went."""

    step: int
    loss: float
    error_deg: float


def write_curves(checkpoint: Path, curve: list[CurvePoint]) -> None:
    """Write run.curves.csv and run.curves.png beside run.pt."""
    rows = "".join(f"{point.step},{point.loss:.5f},{point.error_deg:.3f}\n" for point in curve)
    write_atomic(checkpoint.with_suffix(".curves.csv"), f"step,loss,error_deg\n{rows}".encode())
    _plot(curve).savefig(checkpoint.with_suffix(".curves.png"))


def _plot(curve: list[CurvePoint]) -> Figure:
    stretches = np.array_split(np.array(curve), min(len(curve), MAX_PLOTTED_POINTS))
    steps, losses, errors_deg = np.transpose([stretch.mean(axis=0) for stretch in stretches])
    figure = Figure((9, 3.5), layout="constrained")
    loss_axes, error_axes = figure.subplots(1, 2)
    loss_axes.plot(steps, losses)
    loss_axes.set(xlabel="Step", ylabel="Loss")
    error_axes.plot(steps, errors_deg)
    error_axes.set(xlabel="Step", ylabel="Training error, °")
    return figure
