"""Times a frame from pixels to screen point, decoding aside, and prints Markdown tables.

    python benchmarks/speed.py VIDEO TARGETS.csv 2560x1440 [PYTHON_WITH_PEERS]

The peers need another MediaPipe than ours, so they run under their own Python, in turns with us.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from statistics import median
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
from timing import FRAMES, time_frames

from app.sources.files import open_footage
from app.sources.frame import Frame
from app.storage.targets import read_targets
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from calibration.screen import Screen, describe_screen
from models.geometry import Array
from models.network import load_network

ROUNDS = 7
"""Each tracker's best counts, since a shared machine has slow spells."""
CALIBRATION_STRIDE = 4
SIZES = (640, 480), (1280, 720), (1920, 1080)
STAGES = {
    "Landmarks": "models.landmarks.Landmarker.follow",
    "Head pose": "models.observe.estimate_head_pose",
    "Eye patches": "models.observe.cut_patch",
    "ARE-Net": "models.network.GazeNetwork.infer",
    "Calibrator": "calibration.mapping.mapper.GazeMapper.predict",
    "Filter": "app.tracking.smoothing.FixationFilter.update",
}


def resized(frame: Frame, size: tuple[int, int]) -> Frame:
    """Scaled to the height and padded to the width, so that the face keeps its shape."""
    scale = size[1] / frame.image.shape[0]
    image = cv2.resize(frame.image, None, fx=scale, fy=scale)[:, : size[0]]
    return frame._replace(image=cv2.copyMakeBorder(image, 0, 0, 0, size[0] - image.shape[1], cv2.BORDER_REPLICATE))


def calibrated(
    video: Path, targets_px: dict[int, Array], screen: Screen, size: tuple[int, int]
) -> tuple[Tracker, float]:
    tracker = Tracker(load_network())
    frames = (resized(frame, size) for frame in islice(open_footage(video).frames, 0, None, CALIBRATION_STRIDE))
    looks = [
        CalibrationSample(0, targets_px[f.number], seen)
        for f in frames
        if f.number in targets_px and (seen := tracker.find_face(f))
    ]
    start = time.perf_counter()
    tracker.use(PersonModel(looks, screen, tracker.network))
    return tracker, time.perf_counter() - start


def time_stages(tracker: Tracker, frames: list[Frame]) -> dict[str, float]:
    spent_ms: dict[str, float] = defaultdict(float)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            spent_ms[name] += 1000 * (time.perf_counter() - start) / len(frames)
            return result

        return call

    with ExitStack() as patches:
        for name, path in STAGES.items():
            patches.enter_context(patch(path, timed(name, resolve_name(path))))
        for frame in frames:
            tracker.track(frame)
    return spent_ms


def main(video: str, targets: str, resolution: str, peers_python: str = "") -> None:
    width, height = map(int, resolution.split("x"))
    screen = describe_screen((width, height))
    targets_px = read_targets(Path(targets), screen)
    trackers = {size: calibrated(Path(video), targets_px, screen, size) for size in SIZES}
    frames = list(islice(open_footage(Path(video)).frames, FRAMES))
    results = defaultdict(list)
    for _ in range(ROUNDS):
        for size, (tracker, _) in trackers.items():
            results["Ours, {}×{}".format(*size)].append(time_frames(tracker.track, [resized(f, size) for f in frames]))
        if peers_python:
            script, plain = Path(__file__).with_name("peers.py"), dict(os.environ)
            del plain["OPENBLAS_NUM_THREADS"]
            output = subprocess.run(
                [peers_python, script, video], capture_output=True, check=True, text=True, env=plain
            )
            for line in filter(lambda line: line.startswith('["'), output.stdout.splitlines()):
                name, times_ms = json.loads(line)
                results[name].append(times_ms)
    print("| Tracker | Wall, ms | Processor, ms |\n| --- | --- | --- |")
    for name, rounds in results.items():
        print("| {} | {:.2f} | {:.2f} |".format(name, *np.min(rounds, axis=0)))
    print("\n| Stage | ms |\n| --- | --- |")
    stages = [time_stages(trackers[SIZES[0]][0], frames) for _ in range(ROUNDS)]
    for name in STAGES:
        print(f"| {name} | {min(spent_ms[name] for spent_ms in stages):.2f} |")
    print(f"\nThe fit took {median(seconds for _, seconds in trackers.values()):.2f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
