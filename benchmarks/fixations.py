"""Sample-level agreement of fixation detectors with the two coders of Andersson et al. (2017), at webcam quality.

    python benchmarks/fixations.py lund2013/img [--quick]

Each recording is brought down to 30 Hz, and gets 0.5° of Gaussian noise on each axis. A detector is tuned on every
second recording and judged on the others, and then the other way round. It needs the test extra.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import I2MC
import numpy as np
import pandas as pd
import typer
from pymovements.events import idt, ivt
from pymovements.transforms.numpy import pos2vel
from scipy.io import loadmat
from sklearn.metrics import cohen_kappa_score

from app.analysis.fixations import THRESHOLD_SIGMAS, detect_fixations
from calibration.screen import describe_screen
from calibration.validation.quality import to_degrees
from models.geometry import Array

RATE_HZ = 30
NOISE_DEG = 0.5

# How the data set was recorded, and the columns of its files.
SCREEN = describe_screen((1024, 768), (380, 300))
DISTANCE_MM = 670
TIME_US = 0
POINT_PX = slice(3, 5)
LABEL = 5
FIXATION_LABEL = 1

Found = Iterable[tuple[int, int]]
"""Each fixation's first and last sample."""


class Trial(NamedTuple):
    """One recording at webcam quality, with what the coders made of it."""

    points_deg: Array
    """(samples, 2): NaN where there is no gaze."""
    coded: Array
    """(2 coders, samples): whether each sample is in a fixation."""


class Detector(NamedTuple):
    """A way to find fixations, and the settings that it is tuned over."""

    name: str
    find: Callable[..., Found]
    """It is given the points, and then one of the `settings`."""
    settings: Iterable[tuple[Any, ...]]
    is_slow: bool = False


def read_trial(first_coders_file: Path, seed: int) -> Trial:
    """Read a recording and both coders' labels, and bring it down to a webcam's rate and noise."""
    second_coders_file = first_coders_file.with_name(first_coders_file.name.replace("_MN", "_RA"))
    first = loadmat(first_coders_file, simplify_cells=True)["ETdata"]["pos"]
    second = loadmat(second_coders_file, simplify_cells=True)["ETdata"]["pos"]

    interval_us = np.median(np.diff(first[:, TIME_US]))  # Two of the recordings are at 200 Hz.
    last_row = min(len(first), len(second)) - 1
    rows = np.arange(0, last_row, 1e6 / RATE_HZ / interval_us).astype(int)

    points_px = first[rows, POINT_PX]
    is_lost = (points_px == 0).all(axis=1)
    points_px[is_lost] = np.nan
    noise_deg = np.random.default_rng(seed).normal(0, NOISE_DEG, points_px.shape)
    return Trial(
        points_deg=to_degrees(points_px, SCREEN, DISTANCE_MM) + noise_deg,
        coded=np.array([first[rows, LABEL], second[rows, LABEL]]) == FIXATION_LABEL,
    )


def sample_times_ms(points_deg: Array) -> Array:
    """The times of samples that are evenly spaced at `RATE_HZ`."""
    return np.arange(len(points_deg)) * 1000 / RATE_HZ


def by_our_filter(points_deg: Array, threshold_sigmas: float) -> Found:
    """The detector that is shipped."""
    spans = detect_fixations(sample_times_ms(points_deg), points_deg, threshold_sigmas)
    return zip(spans.first, spans.after_last - 1, strict=True)


def by_velocity(points_deg: Array, threshold_deg_per_s: float, min_samples: int, method: str) -> Found:
    """I-VT, from pymovements."""
    velocities = pos2vel(points_deg, RATE_HZ, method)
    found = ivt(velocities, velocity_threshold=threshold_deg_per_s, minimum_duration=min_samples)
    return found.frame.select("onset", "offset").rows()


def by_dispersion(points_deg: Array, threshold_deg: float, min_samples: int) -> Found:
    """I-DT, from pymovements."""
    try:
        found = idt(points_deg, dispersion_threshold=threshold_deg, minimum_duration=min_samples)
    except IndexError:  # Its own, on some recordings that end in lost gaze.
        return []
    return found.frame.select("onset", "offset").rows()


def by_clusters(points_deg: Array, cutoff_sigmas: float, merge_within_deg: float) -> Found:
    """I2MC, which is given degrees where it expects pixels."""
    np.random.seed(0)
    x_deg, y_deg = points_deg.T
    table = pd.DataFrame({"time": sample_times_ms(points_deg), "average_X": x_deg, "average_Y": y_deg})
    options = {
        "xres": 32,
        "yres": 25,
        "missingx": np.nan,
        "missingy": np.nan,
        "freq": RATE_HZ,
        "maxMergeDist": merge_within_deg,
        "downsampFilter": False,
        "downsamples": [2],
        "cutoffstd": cutoff_sigmas,
    }
    with redirect_stdout(None):
        found, _, _ = I2MC.I2MC(table, options, logging=False)
    return zip(found["start"], found["end"], strict=True) if found else []


DETECTORS = [
    Detector("Ours", by_our_filter, [(THRESHOLD_SIGMAS,)]),
    Detector("Ours, tuned the same way", by_our_filter, product(np.arange(2, 4.1, 0.2))),
    Detector("I-VT", by_velocity, product(range(20, 100, 5), (1, 2, 3), ("preceding", "neighbors", "smooth"))),
    Detector("I-DT", by_dispersion, product(np.arange(2, 6.1, 0.5), (2, 3, 4, 5))),
    Detector("I2MC", by_clusters, product((0.5, 1, 2), (0.3, 0.7, 1.2)), is_slow=True),
]


def label_samples(trial: Trial, detector: Detector, settings: tuple[Any, ...]) -> Array:
    """Whether the detector puts each sample (samples,) in a fixation."""
    in_fixation = np.zeros(len(trial.points_deg), bool)
    for first, last in detector.find(trial.points_deg.copy(), *settings):
        in_fixation[int(first) : int(last) + 1] = True
    return in_fixation


def kappa(trials: Sequence[Trial], labels: Sequence[Array]) -> float:
    """Cohen's κ between each trial's labels and both coders' together."""
    by_each_coder = np.hstack([trial.coded for trial in trials])
    by_detector = np.hstack(labels)
    return cohen_kappa_score(by_each_coder.ravel(), np.tile(by_detector, len(by_each_coder)))


def held_out_kappa(trials: Sequence[Trial], detector: Detector) -> float:
    """The agreement when each half of the trials is labelled with the settings that suit the other half best."""
    labels_by_settings = [
        [label_samples(trial, detector, settings) for trial in trials] for settings in detector.settings
    ]

    def tuned_on(half: slice) -> list[Array]:
        return max(labels_by_settings, key=lambda labels: kappa(trials[half], labels[half]))

    even = slice(0, None, 2)
    odd = slice(1, None, 2)
    return kappa([*trials[even], *trials[odd]], tuned_on(odd)[even] + tuned_on(even)[odd])


def main(folder: Path, quick: Annotated[bool, typer.Option("--quick", help="Leave out I2MC.")] = False) -> None:
    """Print each detector's agreement with the coders of the recordings in FOLDER, as a Markdown table."""
    warnings.simplefilter("ignore")
    trials = [read_trial(path, seed) for seed, path in enumerate(sorted(folder.glob("*_MN.mat")))]
    print(f"| Detector, on {len(trials)} recordings | Cohen's κ |")
    print("| --- | --- |")
    for detector in DETECTORS:
        if not (quick and detector.is_slow):
            print(f"| {detector.name} | {held_out_kappa(trials, detector):.3f} |", flush=True)
    first_coder, second_coder = np.hstack([trial.coded for trial in trials])
    print(f"| One coder against the other | {cohen_kappa_score(first_coder, second_coder):.3f} |")


if __name__ == "__main__":
    typer.run(main)
