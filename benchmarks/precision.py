"""Precision with a real camera's noise, and how the filter follows gaze through that same noise.

    python benchmarks/precision.py VIDEO TARGETS.csv 2560x1440 613x366

The first half of the video calibrates. In the second, the noise is each unfiltered point's distance from the running
median of its neighbours' errors. It is then laid over a fixation, saccades and a pursuit of known paths.
"""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter

from app.cli.options import parse_screen
from app.offline.calibrate import calibrate_footage
from app.sources.frame import Frame
from app.sources.kinds import open_footage
from app.storage.targets import read_targets
from app.tracking.sample import GazeSample
from app.tracking.smoothing import GazeFilter
from app.tracking.tracker import Tracker
from calibration.fitted import restore
from calibration.profile import Profile
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array
from models.network import GazeNetwork, load_network

INTERVAL_MS = 1000 / 30
WINDOW_FRAMES = 15
FIXATION_FRAMES = 30
SACCADE_DEG = 10.0
PURSUIT_DEG_S = 10.0


def rms_step(points_deg: Array) -> float:
    """The median over windows of half a second, as ETDQualitizer gives it for a whole recording."""
    squares = (np.diff(points_deg, axis=0) ** 2).sum(axis=1)
    window_means = np.convolve(squares, np.ones(WINDOW_FRAMES) / WINDOW_FRAMES, "valid")
    return float(np.median(np.sqrt(window_means)))


def track(frames: Iterable[Frame], profile: Profile, network: GazeNetwork) -> list[GazeSample]:
    with closing(Tracker(network)) as tracker:
        tracker.use(restore(profile, network).person)
        return [sample for frame in frames if (sample := tracker.track(frame).sample)]


def filter_path(across_deg: Array, noise_deg: Array, degree_px: Array) -> Array:
    """What the filter makes (frames, 2) of a level path with noise on it."""
    points_px = (noise_deg + np.outer(across_deg, [1, 0])) * degree_px
    gaze_filter = GazeFilter()
    filtered_px = [gaze_filter.update(number * INTERVAL_MS, point_px) for number, point_px in enumerate(points_px)]
    return np.array(filtered_px) / degree_px


def print_filter_response(errors_deg: Array, degree_px: Array) -> None:
    noise_deg = errors_deg - median_filter(errors_deg, (WINDOW_FRAMES, 1), mode="nearest")
    frames = np.arange(len(noise_deg))

    fixating_deg = filter_path(np.zeros(len(frames)), noise_deg, degree_px)
    print(f"RMS sample to sample: {rms_step(errors_deg):.2f}° raw, {rms_step(fixating_deg):.2f}° filtered")

    to_and_fro_deg = frames // FIXATION_FRAMES % 2 * SACCADE_DEG
    onsets = frames[FIXATION_FRAMES:-1:FIXATION_FRAMES]
    at_second_frame_deg = filter_path(to_and_fro_deg, noise_deg, degree_px)[onsets + 1, 0]
    followed = 1 - np.abs(at_second_frame_deg - to_and_fro_deg[onsets]) / SACCADE_DEG
    print(f"A {SACCADE_DEG:g}° saccade is {np.median(followed):.0%} followed at its second frame")

    pursuit_deg = frames * INTERVAL_MS / 1000 * PURSUIT_DEG_S
    behind_deg = (pursuit_deg - filter_path(pursuit_deg, noise_deg, degree_px)[:, 0]).mean()
    print(f"A {PURSUIT_DEG_S:g}°/s pursuit lags by {1000 * behind_deg / PURSUIT_DEG_S:.0f} ms")


def main(video: str, targets: str, pixels: str, millimetres: str) -> None:
    screen = parse_screen(pixels, millimetres)
    network = load_network()
    targets_px = read_targets(Path(targets), screen)
    middle = max(targets_px) // 2
    first_half_px = {frame: target_px for frame, target_px in targets_px.items() if frame < middle}
    frames = iter(open_footage(Path(video)))
    profile = calibrate_footage(frames, first_half_px, screen, network)

    samples = [sample for sample in track(frames, profile, network) if sample.frame in targets_px]
    errors_px = [each.raw_point_px - targets_px[each.frame] for each in samples if each.raw_point_px is not None]
    distance_mm = profile.validation.distance_mm
    print(f"{len(errors_px)} of {len(samples)} frames had gaze, at an estimated {distance_mm:.0f} mm.")
    degree_px = pixels_per_degree(screen, distance_mm)
    print_filter_response(np.array(errors_px) / degree_px, degree_px)


if __name__ == "__main__":
    main(*sys.argv[1:])
