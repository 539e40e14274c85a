"""What it costs in accuracy to carry landmarks by optical flow, in place of running Face Mesh on every frame.

    python benchmarks/carrying.py VIDEO TARGETS.csv 2560x1440 613x366 [SIMULATED_PEOPLE]

The video is cut into stretches of two seconds. The even ones calibrate and the odd ones test, and then the reverse.
Each simulated person calibrates on stills, and is then filmed making saccades and blinks, with a head that sways.
"""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.ndimage import gaussian_filter1d
from timing import print_header, print_row

from app.cli.options import parse_screen
from app.sources.frame import NOMINAL_INTERVAL_MS, Frame
from app.sources.kinds import open_footage
from app.storage.targets import read_targets
from app.tracking import follower
from app.tracking.tracker import Tracker
from calibration.layout import CALIBRATION_TARGETS
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from calibration.screen import Screen, describe_screen
from models.geometry import Array
from models.landmarks import Landmarker
from models.network import load_network
from training.render.desk import Desk

STRETCH_FRAMES = 60
CALIBRATION_STRIDE = 2

FIRST_PERSON = 400
CLIP_FRAMES = 240
NOISES = 1.5, 3.0, 5.0
FIXATION_FRAMES = 6, 16
SACCADE_SPREADS = 0.05, 0.12, 0.35
"""In shares of the screen."""
SWAY_MM = np.array([6, 3, 6])
SWAY_RADIANS = np.array([0.02, 0.025, 0.01])
SWAY_FRAMES = 20
BLINK = 0.35, 0.95, 1.0, 0.7, 0.35, 0.12
BLINK_STARTS = 50, 130, 200

type Targets = dict[int, Array]


class Case(NamedTuple):
    """Frames to calibrate with and frames to test on. Each set has targets by the frames' numbers."""

    name: str
    screen: Screen
    calibration_frames: list[Frame]
    calibration_px: Targets
    test_frames: list[Frame]
    test_px: Targets


class Outcome(NamedTuple):
    """Errors are means over the frames that have gaze."""

    raw_px: float
    filtered_px: float
    share_with_gaze: float
    share_meshed: float


def real_cases(video: Path, targets: Path, screen: Screen) -> Iterator[Case]:
    frames = list(open_footage(video))
    targets_px = read_targets(targets, screen)
    for parity, name in enumerate(("Real, odd stretches", "Real, even stretches")):
        known = {number for number in targets_px if number // STRETCH_FRAMES % 2 == parity}
        calibration_px = {number: targets_px[number] for number in known if number % CALIBRATION_STRIDE == 0}
        test_px = {number: targets_px[number] for number in targets_px.keys() - known}
        yield Case(name, screen, frames, calibration_px, frames, test_px)


def simulated_case(index: int) -> Case:
    rng = np.random.default_rng(index)
    desk = replace(Desk.with_person(index), noise=NOISES[index % len(NOISES)])
    dots_px = np.repeat(CALIBRATION_TARGETS, 3, axis=0) * desk.screen_px
    scenes = (desk.scene(dot_px, *sway(rng, 1)) for dot_px in dots_px)
    stills = [Frame(number, 0.0, desk.film(scene, rng), still=True) for number, scene in enumerate(scenes)]

    targets_px = scanpath(rng) * desk.screen_px
    shifts_mm, turns = sway(rng, CLIP_FRAMES)
    shut = np.zeros(CLIP_FRAMES)
    for start in BLINK_STARTS:
        shut[start : start + len(BLINK)] = BLINK
    scenes = map(desk.scene, targets_px, shifts_mm, turns, shut, strict=True)
    frames = [Frame(n, n * NOMINAL_INTERVAL_MS, desk.film(scene, rng)) for n, scene in enumerate(scenes)]
    screen = describe_screen(desk.screen_px, desk.screen_mm)
    return Case(f"Simulated {index}", screen, stills, dict(enumerate(dots_px)), frames, dict(enumerate(targets_px)))


def scanpath(rng: np.random.Generator) -> Array:
    """Where the eyes point (frames, 2), in shares of the screen."""
    points = [np.full(2, 0.5)]
    while len(points) < CLIP_FRAMES:
        landing = np.clip(points[-1] + rng.normal(0, rng.choice(SACCADE_SPREADS), 2), 0.05, 0.95)
        points += [landing] * rng.integers(*FIXATION_FRAMES)
    return np.array(points[:CLIP_FRAMES])


def sway(rng: np.random.Generator, frames: int) -> tuple[Array, Array]:
    """The head's shifts and turns (frames, 3), which wander smoothly. For one frame they are (3,)."""
    wandering = gaussian_filter1d(rng.normal(size=(2, CLIP_FRAMES, 3)), SWAY_FRAMES, axis=1, mode="wrap")
    shifts, turns = (wandering / wandering.std())[:, :frames].squeeze()
    return shifts * SWAY_MM, turns * SWAY_RADIANS


def measure(tracker: Tracker, case: Case) -> Outcome:
    tracker.use(None)
    samples = []
    for frame in case.calibration_frames:
        face = tracker.find_face(frame)
        if face and frame.number in case.calibration_px:
            samples.append(CalibrationSample(frame.time_ms, case.calibration_px[frame.number], face))
    person = PersonModel(samples, case.screen, tracker.network)
    person.adapt_network()

    tracker.use(person)
    with patch.object(Landmarker, "follow", autospec=True, side_effect=Landmarker.follow) as mesh:
        tracked = [tracker.track(frame).sample for frame in case.test_frames]
    tested = [each for each in tracked if each.frame in case.test_px and each.state == "tracked"]
    truth_px = np.array([case.test_px[each.frame] for each in tested])
    return Outcome(
        raw_px=np.linalg.norm([each.raw_point_px for each in tested] - truth_px, axis=1).mean(),
        filtered_px=np.linalg.norm([each.point_px for each in tested] - truth_px, axis=1).mean(),
        share_with_gaze=len(tested) / len(case.test_px),
        share_meshed=mesh.call_count / len(tracked),
    )


def main(video: str, targets: str, pixels: str, millimetres: str, people: str = "8") -> None:
    real = real_cases(Path(video), Path(targets), parse_screen(pixels, millimetres))
    simulated = map(simulated_case, range(FIRST_PERSON, FIRST_PERSON + int(people)))
    print_header("Every frame → carried", "Raw error, px", "Filtered error, px", "With gaze", "Face Mesh runs")
    with closing(Tracker(load_network())) as tracker:
        for case in chain(real, simulated):
            with patch.object(follower, "MAX_CARRY_MS", 0):
                meshed = measure(tracker, case)
            carried = measure(tracker, case)
            print_row(
                case.name,
                f"{meshed.raw_px:.1f} → {carried.raw_px:.1f}",
                f"{meshed.filtered_px:.1f} → {carried.filtered_px:.1f}",
                f"{meshed.share_with_gaze:.1%} → {carried.share_with_gaze:.1%}",
                f"{carried.share_meshed:.0%}",
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
