"""The whole pipeline's error on rendered people, whose true gaze is known in degrees."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import numpy as np

from calibration.learning.learner import Learner
from calibration.learning.look import KnownLook
from calibration.person import PersonModel
from models.geometry import Array, angle_between_deg
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.evaluate.frames import Frames
from training.evaluate.scores import Scores
from training.evaluate.sitting import Sitting, film_sitting
from training.evaluate.variants import WHOLE, Variant, predict
from training.render.desk import Desk

FIRST_PERSON = 200
"""The calibration's settings were chosen on people below this."""
WITHOUT_GLIDES = "With still targets alone"
AFTER_QUICK_CHECK = "After a quick check in the shifted posture"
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
    """Film each person once, and track them in every way."""
    with closing(Landmarker()) as landmarker:
        for index in range(FIRST_PERSON, FIRST_PERSON + count):
            yield measure_person(film_sitting(index, landmarker), variants, network)


def measure_person(sitting: Sitting, variants: dict[str, Variant], network: GazeNetwork) -> PersonResult:
    """Track with each variant after a gliding calibration, and with the whole tracker after other evidence."""

    def calibrate(variant: Variant, frames: Frames) -> tuple[PersonModel, list[KnownLook]]:
        return variant.calibrate_with_glides(frames, sitting.glides, sitting.screen, network)

    def score(person: PersonModel, looks: list[KnownLook], check: Sequence[KnownLook] = ()) -> list[Scores]:
        learner = Learner(person, looks)
        person.mapper = learner.learn(check).mapper
        return [_score(sitting, person, frames) for frames in sitting.tests.values()]

    scores = {name: score(*calibrate(variant, sitting.calibration)) for name, variant in variants.items()}
    scores[WITHOUT_GLIDES] = score(variants[WHOLE].calibrate(sitting.calibration, sitting.screen, network), looks=[])
    person, glide_looks = calibrate(variants[WHOLE], sitting.calibration)
    scores[AFTER_QUICK_CHECK] = score(person, glide_looks, _looks_at_dots(sitting.quick_check))
    scores[WITH_HEAD_STEP] = score(*calibrate(variants[WHOLE], sitting.calibration.then(sitting.head_step)))
    return PersonResult(_traits(sitting.desk), scores)


def _looks_at_dots(frames: Frames) -> list[KnownLook]:
    at_each_dot = groupby(frames.calibration_samples(), key=lambda sample: tuple(sample.target_px))
    return [KnownLook.of("dot", list(samples)) for _, samples in at_each_dot]


def _score(sitting: Sitting, person: PersonModel, frames: Frames) -> Scores:
    prediction = predict(person, frames)
    estimated = _lines_of_sight_mm(sitting, prediction.points_px)
    true = _lines_of_sight_mm(sitting, frames.targets_px)
    return Scores(angle_between_deg(estimated, true), prediction.confidence)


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
