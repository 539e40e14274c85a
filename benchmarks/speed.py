"""Times a frame from pixels to screen point, decoding aside, and prints Markdown tables.

    python benchmarks/speed.py VIDEO TARGETS.csv 2560x1440 [PYTHON_WITH_PEERS]

The peers need another MediaPipe than ours, so they run under their own Python, in turns with us.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

import cv2
import numpy as np
from timing import FRAMES, FrameTime, print_header, print_row, time_frames

from app.cli.options import parse_screen
from app.offline.process import process_frames
from app.sources.frame import CameraInfo, Frame
from app.sources.kinds import open_footage
from app.storage.targets import read_targets
from app.tracking.tracker import Tracker
from calibration.fitted import Calibration
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.geometry import Array
from models.network import GazeNetwork, load_network

ROUNDS = 7
"""Each tracker's best counts, since a shared machine has slow spells."""
CALIBRATION_STRIDE = 4
START_UP_FRAMES = 30
"""What `process` takes for this many frames is its start-up, and is taken off."""
SIZES = (640, 480), (1280, 720), (1920, 1080)
STAGES = {
    "Face Mesh": "models.landmarks.Landmarker.follow",
    "Optical flow": "models.landmark_flow.LandmarkFlow.carry",
    "Head pose": "models.observe.estimate_head_pose",
    "Eye patches": "models.observe.cut_patch",
    "ARE-Net": "models.onnx_network.OnnxNetwork.infer",
    "Calibrator": "calibration.mapping.mapper.GazeMapper.predict",
    "Filter": "app.tracking.smoothing.GazeFilter.update",
}


class Calibrated(NamedTuple):
    """A calibration, and how long its fit took."""

    calibration: Calibration
    fit_s: float


def resized(frame: Frame, size: tuple[int, int]) -> Frame:
    """Scaled to the height and padded to the width, so that the face keeps its shape."""
    width, height = size
    scale = height / frame.image.shape[0]
    image = cv2.resize(frame.image, None, fx=scale, fy=scale)[:, :width]
    return frame._replace(image=cv2.copyMakeBorder(image, 0, 0, 0, width - image.shape[1], cv2.BORDER_REPLICATE))


def calibrate(
    tracker: Tracker, video: Path, targets_px: dict[int, Array], screen: Screen, size: tuple[int, int]
) -> Calibrated:
    tracker.use(None)
    samples = []
    for frame in islice(open_footage(video), 0, None, CALIBRATION_STRIDE):
        face = tracker.find_face(resized(frame, size)) if frame.number in targets_px else None
        if face:
            samples.append(CalibrationSample(frame.time_ms, targets_px[frame.number], face))
    start_s = time.perf_counter()
    person = PersonModel(samples, screen, tracker.network)
    person.adapt_network()
    fit_s = time.perf_counter() - start_s
    profile = Profile(screen, camera="", validation=person.cross_validate(consecutive=False), samples=samples)
    return Calibrated(Calibration.of(profile, person), fit_s)


def time_live(tracker: Tracker, calibration: Calibration, frames: list[Frame], any_face: bool = False) -> FrameTime:
    """One frame at a time, as a new sitting: finding the face, and checking whose it is, are counted."""
    tracker.use(calibration.copy().person)
    return time_frames(partial(tracker.track, any_face=any_face), frames)


def time_process(calibration: Calibration, network: GazeNetwork, frames: list[Frame]) -> FrameTime:
    """All that `process` does with a decoded frame, down to its row on the disk."""

    def record(some: list[Frame]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            process_frames(iter(some), CameraInfo(clock="video"), calibration.copy(), network, Path(folder))

    start_up_ms = np.min([time_frames(record, [frames[:START_UP_FRAMES]]) for _ in range(2)], axis=0)
    whole_ms = np.array(time_frames(record, [frames]))
    return FrameTime(*(whole_ms - start_up_ms) / (len(frames) - START_UP_FRAMES))


def time_peers(python: str, video: str) -> dict[str, FrameTime]:
    their_environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    script = Path(__file__).with_name("peers.py")
    done = subprocess.run([python, script, video], capture_output=True, check=True, text=True, env=their_environment)
    results = (json.loads(line) for line in done.stdout.splitlines() if line.startswith('["'))
    return {name: FrameTime(*times_ms) for name, times_ms in results}


def time_stages(tracker: Tracker, calibration: Calibration, frames: list[Frame]) -> dict[str, float]:
    """The mean milliseconds that a frame spends in each of `STAGES`."""
    spent_ms: dict[str, float] = defaultdict(float)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start_s = time.perf_counter()
            result = function(*arguments)
            spent_ms[name] += 1000 * (time.perf_counter() - start_s) / len(frames)
            return result

        return call

    with ExitStack() as patches:
        for name, path in STAGES.items():
            patches.enter_context(patch(path, timed(name, resolve_name(path))))
        time_live(tracker, calibration, frames)
    return spent_ms


def main(tracker: Tracker, video: str, targets: str, resolution: str, peers_python: str = "") -> None:
    screen = parse_screen(resolution)
    targets_px = read_targets(Path(targets), screen)
    ours = {size: calibrate(tracker, Path(video), targets_px, screen, size) for size in SIZES}
    smallest = ours[SIZES[0]].calibration
    frames = list(islice(open_footage(Path(video)), FRAMES))

    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for (width, height), calibrated in ours.items():
            at_this_size = [resized(frame, (width, height)) for frame in frames]
            rounds[f"Ours, {width}×{height}"].append(time_live(tracker, calibrated.calibration, at_this_size))
        rounds["Ours, with `--any-face`"].append(time_live(tracker, smallest, frames, any_face=True))
        rounds["Ours, in `process`"].append(time_process(smallest, tracker.network, frames))
        if peers_python:
            for name, frame_time in time_peers(peers_python, video).items():
                rounds[name].append(frame_time)
    print_header("Tracker", "Wall, ms", "Processor, ms")
    for name, frame_times in rounds.items():
        best = FrameTime(*np.min(frame_times, axis=0))
        print_row(name, f"{best.wall_ms:.2f}", f"{best.processor_ms:.2f}")

    print()
    print_header("Stage", "ms")
    stage_rounds = [time_stages(tracker, smallest, frames) for _ in range(ROUNDS)]
    for name in STAGES:
        print_row(name, f"{min(spent_ms[name] for spent_ms in stage_rounds):.2f}")
    print(f"\nThe fit took {median(calibrated.fit_s for calibrated in ours.values()):.2f} s.")


if __name__ == "__main__":
    with closing(Tracker(load_network())) as our_tracker:
        main(our_tracker, *sys.argv[1:])
