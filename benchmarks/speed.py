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
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from statistics import fmean, median
from subprocess import PIPE
from typing import Any, NamedTuple
from unittest.mock import patch

import cv2
import numpy as np
from timing import FRAMES, TURN_FRAMES, FrameTime, print_header, print_row, time_frames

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
"""The mean of all of them counts. A best round would favour whichever tracker met the machine's quickest spell."""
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


class LiveTracker(NamedTuple):
    """One way of running ours, a frame at a time."""

    tracker: Tracker
    calibration: Calibration
    size: tuple[int, int]
    any_face: bool = False

    def start_sitting(self) -> None:
        """Start afresh, so that finding the face, and checking whose it is, are counted."""
        self.tracker.use(self.calibration.copy().person)

    def time(self, frames: list[Frame]) -> FrameTime:
        """Track the sitting's next frames."""
        at_this_size = [resized(frame, self.size) for frame in frames]
        return time_frames(partial(self.tracker.track, any_face=self.any_face), at_this_size)


type PeersTurn = Callable[[int], dict[str, FrameTime]]
"""Times each peer's turn, from a frame's number."""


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


def time_process(calibration: Calibration, network: GazeNetwork, frames: list[Frame]) -> FrameTime:
    """All that `process` does with a decoded frame, down to its row on the disk."""

    def record(some: list[Frame]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            process_frames(iter(some), CameraInfo(clock="video"), calibration.copy(), network, Path(folder))

    start_up_ms = np.min([time_frames(record, [frames[:START_UP_FRAMES]]) for _ in range(2)], axis=0)
    whole_ms = np.array(time_frames(record, [frames]))
    return FrameTime(*(whole_ms - start_up_ms) / (len(frames) - START_UP_FRAMES))


@contextmanager
def running_peers(python: str, video: str) -> Iterator[PeersTurn]:
    """Keep the peers waiting for their turns, under their own Python."""
    their_environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    words = python, Path(__file__).with_name("peers.py"), video
    with subprocess.Popen(words, stdin=PIPE, stdout=PIPE, text=True, env=their_environment) as peers:

        def take_turn(first: int) -> dict[str, FrameTime]:
            print(first, file=peers.stdin, flush=True)
            answer = next(line for line in peers.stdout if line.startswith('{"'))
            return {name: FrameTime(*times_ms) for name, times_ms in json.loads(answer).items()}

        take_turn(0)  # Their start-up must not run beside our first turn.
        yield take_turn


def time_round(ours: dict[str, LiveTracker], peers_turn: PeersTurn | None, frames: list[Frame]) -> dict[str, FrameTime]:
    """Each tracker's mean over all the frames, which they go through by turns."""
    turns = defaultdict(list)
    for live in ours.values():
        live.start_sitting()
    for first in range(0, len(frames), TURN_FRAMES):
        for name, live in ours.items():
            turns[name].append(live.time(frames[first : first + TURN_FRAMES]))
        if peers_turn:
            for name, frame_time in peers_turn(first).items():
                turns[name].append(frame_time)
    return {name: FrameTime(*np.mean(frame_times, axis=0)) for name, frame_times in turns.items()}


def time_stages(live: LiveTracker, frames: list[Frame]) -> dict[str, float]:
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
        live.start_sitting()
        live.time(frames)
    return spent_ms


def print_rounds(rounds: list[dict[str, FrameTime]]) -> None:
    print_header("Tracker", "Wall, ms", "Processor, ms", "Wall in each round")
    for name in rounds[0]:
        frame_times = [each[name] for each in rounds]
        mean = FrameTime(*np.mean(frame_times, axis=0))
        each_round = " ".join(f"{frame_time.wall_ms:.2f}" for frame_time in frame_times)
        print_row(name, f"{mean.wall_ms:.2f}", f"{mean.processor_ms:.2f}", each_round)


def print_stages(live: LiveTracker, frames: list[Frame]) -> None:
    print_header("Stage", "ms")
    rounds = [time_stages(live, frames) for _ in range(ROUNDS)]
    for name in STAGES:
        print_row(name, f"{fmean(spent_ms[name] for spent_ms in rounds):.2f}")


def main(cleanup: ExitStack, video: str, targets: str, resolution: str, peers_python: str = "") -> None:
    screen = parse_screen(resolution)
    targets_px = read_targets(Path(targets), screen)
    frames = list(islice(open_footage(Path(video)), FRAMES))
    network = load_network()

    def open_tracker() -> Tracker:
        return cleanup.enter_context(closing(Tracker(network)))

    ours = {}
    fits_s = []
    for width, height in SIZES:
        tracker = open_tracker()
        calibration, fit_s = calibrate(tracker, Path(video), targets_px, screen, (width, height))
        ours[f"Ours, {width}×{height}"] = LiveTracker(tracker, calibration, (width, height))
        fits_s.append(fit_s)
    smallest = next(iter(ours.values()))
    ours["Ours, with `--any-face`"] = smallest._replace(tracker=open_tracker(), any_face=True)
    peers_turn = cleanup.enter_context(running_peers(peers_python, video)) if peers_python else None

    rounds = []
    for _ in range(ROUNDS):
        frame_times = time_round(ours, peers_turn, frames)
        frame_times["Ours, in `process`"] = time_process(smallest.calibration, network, frames)
        rounds.append(frame_times)
    print_rounds(rounds)
    print()
    print_stages(smallest, frames)
    print(f"\nThe fit took {median(fits_s):.2f} s.")


if __name__ == "__main__":
    with ExitStack() as stack:
        main(stack, *sys.argv[1:])
