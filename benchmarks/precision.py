"""Precision with a real camera's noise, and how the filter follows gaze through that same noise.

    python benchmarks/precision.py VIDEO TARGETS.csv 2560x1440 613x366

The first half of the video calibrates. In the second, the noise is each unfiltered point's distance from the running
median of its neighbours' errors. It is then laid over a fixation, saccades and a pursuit of known paths.
"""

import sys
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter

from app.cli.options import parse_screen
from app.offline import footage as offline
from app.sources.files import open_footage
from app.storage.targets import read_targets
from app.tracking.smoothing import GazeFilter
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array
from models.network import load_network

INTERVAL_MS, WINDOW = 1000 / 30, 15
SACCADE_DEG, PURSUIT_DEG_S = 10.0, 10.0


def rms_step(points_deg: Array) -> float:
    """The median over windows of half a second, as ETDQualitizer gives it for a whole recording."""
    squares = (np.diff(points_deg, axis=0) ** 2).sum(axis=1)
    return float(np.median(np.sqrt(np.convolve(squares, np.ones(WINDOW) / WINDOW, "valid"))))


def main(video: str, targets: str, pixels: str, millimetres: str) -> None:
    screen = parse_screen(pixels, millimetres)
    targets_px = read_targets(Path(targets), screen)
    frames, half = open_footage(Path(video)).frames, max(targets_px) // 2
    profile = offline.calibrate(frames, {frame: point for frame, point in targets_px.items() if frame < half}, screen)
    degree_px = pixels_per_degree(screen, profile.validation.distance_mm)
    with closing(Tracker(load_network())) as tracker:
        tracker.use(PersonModel(profile.samples, screen, tracker.network))
        samples = [sample for frame in frames if (sample := tracker.track(frame).sample) and sample.frame in targets_px]
    errors = np.array([s.raw_point_px - targets_px[s.frame] for s in samples if s.raw_point_px is not None]) / degree_px
    noise, at = errors - median_filter(errors, (WINDOW, 1), mode="nearest"), np.arange(len(errors))

    def filtered(across_deg: Array) -> Array:
        smooth, points_px = GazeFilter(), (noise + np.outer(across_deg, [1, 0])) * degree_px
        return np.array([smooth.update(n * INTERVAL_MS, point) for n, point in enumerate(points_px)]) / degree_px

    steps, onsets = at // 30 % 2 * SACCADE_DEG, at[30:-1:30]
    followed = 1 - np.abs(filtered(steps)[onsets + 1, 0] - steps[onsets]) / SACCADE_DEG
    path = at * INTERVAL_MS / 1000 * PURSUIT_DEG_S
    print(f"{len(errors)} of {len(samples)} frames had gaze, at an estimated {profile.validation.distance_mm:.0f} mm.")
    print(f"RMS sample to sample: {rms_step(errors):.2f}° raw, {rms_step(filtered(0 * at)):.2f}° filtered")
    print(f"A {SACCADE_DEG:g}° saccade is {np.median(followed):.0%} followed at its second frame")
    print(
        f"A {PURSUIT_DEG_S:g}°/s pursuit lags by {1000 * (path - filtered(path)[:, 0]).mean() / PURSUIT_DEG_S:.0f} ms"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
