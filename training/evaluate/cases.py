"""Real webcam frames. docs/accuracy.md gives the folder's layout."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.screen import Screen, describe_screen
from models.face_crop import FaceCrop
from models.geometry import Array
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.datasets.layout import Layout
from training.evaluate.variants import Frames, Variant

LAYOUT = Layout(
    "A case",
    "screen.json, calibration.csv and truth.csv beside the folders calibration and test",
    "your own recordings, as docs/accuracy.md describes",
)


class Case(NamedTuple):
    name: str
    screen: Screen
    calibration: Frames
    test: Frames

    def errors(self, variant: Variant, network: GazeNetwork) -> tuple[Array, Array]:
        """Each test frame's error, as a percentage of the screen's diagonal, and its confidence."""
        points_px, _, confidence, *_ = variant.calibrate(self.calibration, self.screen, network)(self.test)
        return 100 * np.linalg.norm(points_px - self.test.targets_px, axis=1) / np.hypot(
            *self.screen.size_px
        ), confidence


def read_cases(folder: Path) -> Iterator[Case]:
    if not (descriptions := sorted(folder.glob("*/screen.json"))):
        raise LAYOUT.fault(f"The folder {folder} holds no cases")
    with closing(Landmarker()) as landmarker:

        def read(images: Path, table: Path) -> Frames:
            rows, paths = np.loadtxt(table, delimiter=",", skiprows=1), sorted(images.iterdir())
            pictures = (cv2.imread(str(paths[int(number)])) for number in rows[:, 0])
            return Frames([FaceCrop.cut(image, landmarker.find(image)) for image in pictures], rows[:, 1:])

        for description in descriptions:
            with LAYOUT.reading(case := description.parent):
                size = json.loads(description.read_text())
                size_mm = (size["width_mm"], size["height_mm"]) if size["width_mm"] else None
                screen = describe_screen((size["width_px"], size["height_px"]), size_mm)
                calibration = read(case / "calibration", case / "calibration.csv")
                test = read(case / "test", case / "truth.csv")
            yield Case(case.name, screen, calibration, test)
