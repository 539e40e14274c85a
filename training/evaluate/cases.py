"""Real webcam frames. A case is one calibration and other frames to test on, laid out as docs/accuracy.md says."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calibration.screen import Screen, describe_screen
from models.geometry import Array, Image
from models.images import list_images, read_image
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.datasets.layout import Layout
from training.evaluate.frames import Frames
from training.evaluate.scores import Scores
from training.evaluate.variants import Variant, predict

LAYOUT = Layout(
    name="A case",
    expected="screen.json, calibration.csv and truth.csv beside the folders calibration and test",
    source="your own recordings, as docs/accuracy.md describes",
)


STILL_INTERVAL_MS = 1000 / 30
"""The time that `gaze-tracker process` puts between images."""

Alteration = Callable[[Image], Image]


def unaltered(image: Image) -> Image:
    """The `Alteration` that changes nothing."""
    return image


class Case(NamedTuple):
    """One person's frames at one screen."""

    name: str
    screen: Screen
    calibration: Frames
    test: Frames

    def score(self, variant: Variant, network: GazeNetwork) -> Scores:
        """Calibrate, and measure each test frame's error as a percentage of the screen's diagonal."""
        prediction = predict(variant.calibrate(self.calibration, self.screen, network), self.test)
        return Scores(self.errors_percent(prediction.points_px), prediction.confidence)

    def errors_percent(self, points_px: Array) -> Array:
        """How far a point (frames, 2) for each test frame is from its target, over the screen's diagonal."""
        return 100 * np.linalg.norm(points_px - self.test.targets_px, axis=1) / np.linalg.norm(self.screen.size_px)


def read_cases(folder: Path, alter: Alteration = unaltered) -> Iterator[Case]:
    """Each case in the folder, with its faces found. Raises `UserError` if there is none, or one is damaged."""
    cases = [description.parent for description in sorted(folder.glob("*/screen.json"))]
    if not cases:
        raise LAYOUT.fault(f"The folder {folder} holds no cases")
    with closing(Landmarker()) as landmarker:
        for case in cases:
            yield read_case(case, landmarker, alter)


def read_case(case: Path, landmarker: Landmarker, alter: Alteration = unaltered) -> Case:
    """The case in one folder."""
    with LAYOUT.reading(case):
        return Case(
            name=case.name,
            screen=_read_screen(case / "screen.json"),
            calibration=read_frames(case / "calibration", case / "calibration.csv", landmarker, alter),
            test=read_frames(case / "test", case / "truth.csv", landmarker, alter),
        )


def _read_screen(path: Path) -> Screen:
    size = json.loads(path.read_text())
    size_mm = (size["width_mm"], size["height_mm"]) if size["width_mm"] else None
    return describe_screen((size["width_px"], size["height_px"]), size_mm)


def read_frames(folder: Path, table: Path, landmarker: Landmarker, alter: Alteration = unaltered) -> Frames:
    """The frames that the table lists, by their place among the folder's images."""
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    numbers = rows[:, 0].astype(int)
    targets_px = rows[:, 1:]
    paths = list_images(folder)
    images = (alter(read_image(paths[number])) for number in numbers)
    return Frames.find_faces(images, targets_px, landmarker, times_ms=numbers * STILL_INTERVAL_MS)
