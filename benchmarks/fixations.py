"""Sample-level agreement of fixation detectors with the two coders of Andersson et al. (2017), at webcam quality.

    python benchmarks/fixations.py lund2013/img [--quick]

Each recording is brought down to 30 Hz, and gets 0.5° of Gaussian noise on each axis. A detector is tuned on every
second recording and judged on the others, and then the other way round. It needs the test extra.
"""

import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import I2MC
import numpy as np
import pandas as pd
from pymovements.events import idt, ivt
from pymovements.transforms.numpy import pos2vel
from scipy.io import loadmat
from sklearn.metrics import cohen_kappa_score

from app.analysis.fixations import detect_fixations
from calibration.screen import describe_screen
from calibration.validation.quality import to_degrees
from models.geometry import Array

SCREEN, DISTANCE_MM = describe_screen((1024, 768), (380, 300)), 670
RATE_HZ, NOISE_DEG = 30, 0.5


class Trial(NamedTuple):
    points_deg: Array
    coded: Array
    """(2 coders, samples): whether it is in a fixation."""


def read_trial(path: Path, seed: int) -> Trial:
    first, second = (
        loadmat(str(path).replace("_MN", coder), simplify_cells=True)["ETdata"]["pos"] for coder in ("_MN", "_RA")
    )
    # Two of the recordings are at 200 Hz.
    rows = np.arange(0, min(len(first), len(second)) - 1, 1e6 / RATE_HZ / np.median(np.diff(first[:, 0]))).astype(int)
    points_px = np.where(first[rows, 3:5].any(axis=1, keepdims=True), first[rows, 3:5], np.nan)
    noise_deg = np.random.default_rng(seed).normal(0, NOISE_DEG, points_px.shape)
    return Trial(
        to_degrees(points_px, SCREEN, DISTANCE_MM) + noise_deg, np.array([first[rows, 5], second[rows, 5]]) == 1
    )


def ours(points: Array, *settings: float) -> Iterable[Any]:
    spans = detect_fixations(np.arange(len(points)) * 1000 / RATE_HZ, points, *settings)
    return zip(spans.first, spans.after_last - 1, strict=True)


def by_velocity(points: Array, threshold: float, shortest: int, method: str) -> Iterable[Any]:
    found = ivt(pos2vel(points, RATE_HZ, method), velocity_threshold=threshold, minimum_duration=shortest)
    return found.frame.select("onset", "offset").rows()


def by_dispersion(points: Array, threshold: float, shortest: int) -> Iterable[Any]:
    with suppress(IndexError):  # Its own, on some recordings that end in lost gaze.
        return (
            idt(points, dispersion_threshold=threshold, minimum_duration=shortest)
            .frame.select("onset", "offset")
            .rows()
        )
    return []


def by_clusters(points: Array, cutoff: float, merging_deg: float) -> Iterable[Any]:
    np.random.seed(0)
    table = pd.DataFrame(
        {"time": np.arange(len(points)) * 1000 / RATE_HZ, "average_X": points[:, 0], "average_Y": points[:, 1]}
    )
    options = {
        "xres": 32,
        "yres": 25,
        "missingx": np.nan,
        "missingy": np.nan,
        "freq": RATE_HZ,
        "maxMergeDist": merging_deg,
    }
    with redirect_stdout(None):
        found = I2MC.I2MC(table, options | {"downsampFilter": False, "downsamples": [2], "cutoffstd": cutoff}, False)[0]
    return zip(found["start"], found["end"], strict=True) if found else []


def agreement(trials: list[Trial], detector: Callable[..., Iterable[Any]], grid: list[tuple[Any, ...]]) -> float:
    def label(trial: Trial, settings: tuple[Any, ...]) -> Array:
        labels = np.zeros(len(trial.points_deg), bool)
        for first, last in detector(trial.points_deg.copy(), *settings):
            labels[int(first) : int(last) + 1] = True
        return labels

    found = [[label(trial, settings) for trial in trials] for settings in grid]
    judged = list(found[0])
    for half in (0, 1):
        judged[1 - half :: 2] = max(found, key=lambda labels: kappa(trials[half::2], labels[half::2]))[1 - half :: 2]
    return kappa(trials, judged)


def kappa(trials: list[Trial], labels: list[Array]) -> float:
    return cohen_kappa_score(np.hstack([trial.coded for trial in trials]).ravel(), np.tile(np.hstack(labels), 2))


def main(folder: str, quick: str = "") -> None:
    warnings.simplefilter("ignore")
    trials = [read_trial(path, seed) for seed, path in enumerate(sorted(Path(folder).glob("*_MN.mat")))]
    detectors = {
        "Ours": (ours, [()]),
        "Ours, tuned the same way": (ours, product(np.arange(2, 4.1, 0.2))),
        "I-VT": (by_velocity, product(range(20, 100, 5), (1, 2, 3), ("preceding", "neighbors", "smooth"))),
        "I-DT": (by_dispersion, product(np.arange(2, 6.1, 0.5), (2, 3, 4, 5))),
    }
    if not quick:
        detectors["I2MC"] = by_clusters, product((0.5, 1, 2), (0.3, 0.7, 1.2))
    print(f"| Detector, on {len(trials)} recordings | Cohen's κ |\n| --- | --- |")
    for name, (detector, grid) in detectors.items():
        print(f"| {name} | {agreement(trials, detector, list(grid)):.3f} |", flush=True)
    print(f"| One coder against the other | {cohen_kappa_score(*np.hstack([trial.coded for trial in trials])):.3f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
