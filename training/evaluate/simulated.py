"""The whole pipeline's error on rendered people, whose true gaze is known in degrees."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from models.geometry import Array, angle_between_deg
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.evaluate.frames import Frames
from training.evaluate.scores import Scores
from training.evaluate.sitting import Sitting, film_sitting
from training.evaluate.variants import WHOLE, Variant
from training.render.desk import Desk

FIRST_PERSON = 200
"""The calibration's settings were chosen on people below this."""
WITH_HEAD_STEP = "With the head step"

# Where the traits by which people are grouped divide.
DARKER_SKIN_ALBEDO = 0.3
LOW_CREASE_MM = 1.5
SIDE_LIGHT_POWER = 0.5


class PersonResult(NamedTuple):
    """How one simulated person was tracked."""

    traits: list[str]
    scores: dict[str, list[Scores]]
    """For each variant's name, the errors in degrees in each of `sitting.TESTS`."""


def measure_people(count: int, variants: dict[str, Variant], network: GazeNetwork) -> Iterator[PersonResult]:
    """Film each person once, and track them with each variant and then with the whole tracker after a head step."""
    with closing(Landmarker()) as landmarker:
        for index in range(FIRST_PERSON, FIRST_PERSON + count):
            sitting = film_sitting(index, landmarker)
            scores = {name: _score(sitting, sitting.calibration, each, network) for name, each in variants.items()}
            longer_calibration = sitting.calibration.then(sitting.head_step)
            scores[WITH_HEAD_STEP] = _score(sitting, longer_calibration, variants[WHOLE], network)
            yield PersonResult(_traits(sitting.desk), scores)


def _score(sitting: Sitting, calibration: Frames, variant: Variant, network: GazeNetwork) -> list[Scores]:
    predict = variant.calibrate(calibration, sitting.screen, network)
    scores = []
    for frames in sitting.tests.values():
        prediction = predict(frames)
        estimated = _lines_of_sight_mm(sitting, prediction.points_px)
        true = _lines_of_sight_mm(sitting, frames.targets_px)
        scores.append(Scores(angle_between_deg(estimated, true), prediction.confidence))
    return scores


def _lines_of_sight_mm(sitting: Sitting, points_px: Array) -> Array:
    """The vectors (frames, 3) from where the eyes rest to points (frames, 2) on the screen, at its true size."""
    desk = sitting.desk
    eyes_mm = (desk.seat_mm - desk.screen_centre_mm) * [-1, 1, 1]  # The screen's x runs opposite to the camera's.
    true_over_stated_size = np.divide(desk.screen_mm, sitting.screen.size_mm)
    points_mm = sitting.screen.to_mm(points_px) * true_over_stated_size
    return np.insert(points_mm, 2, 0, axis=1) - eyes_mm


def _traits(desk: Desk) -> list[str]:
    """The groups that a person belongs to, as the table names them."""
    person = desk.person
    cheek_rows = np.abs(person.relief.ys_mm - 30) < 5
    cheek_columns = np.abs(person.relief.xs_mm - 35) < 5
    cheek_albedo = person.albedo[np.ix_(cheek_rows, cheek_columns)].mean()
    return [
        "darker skin" if cheek_albedo < DARKER_SKIN_ALBEDO else "lighter skin",
        "low or no lid crease" if person.lids[0].crease_height_mm < LOW_CREASE_MM else "lid crease",
        "glasses" if person.glasses else "no glasses",
        "side light" if desk.lighting.lamps.window.power > SIDE_LIGHT_POWER else "even light",
    ]
