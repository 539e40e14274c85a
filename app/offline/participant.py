"""Which of the faces in a calibration's footage is the participant's: the one whose eyes follow the targets."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from calibration.following import measure_following
from calibration.sample import CalibrationSample
from models.geometry import Array
from models.head import generic_face
from models.landmarks import box_around
from models.network import GazeNetwork
from models.observe import observe

MIN_PRESENCE = 0.5
"""A face is passed over if it is seen less than this share as often as the face that is seen most."""
FOLLOWING_TOLERANCE = 0.1
"""Faces whose correlation with the targets is this near the best all followed them, and the largest is chosen."""


class Choice(NamedTuple):
    """The participant's samples, and whether anyone else stayed in view."""

    samples: list[CalibrationSample]
    had_company: bool


def choose_participant(by_frame: list[list[CalibrationSample]], network: GazeNetwork) -> Choice:
    """Choose from each frame's samples, of which there is one for every face in it."""
    people = _sort_by_person(by_frame)
    most_seen = max(map(len, people), default=0)
    present = [samples for samples in people if len(samples) >= MIN_PRESENCE * most_seen]
    if len(present) <= 1:
        return Choice(present[0] if present else [], had_company=False)
    scores = [_following_score(samples, network) for samples in present]
    good_enough = max(scores) - FOLLOWING_TOLERANCE
    followers = [samples for samples, score in zip(present, scores, strict=True) if score >= good_enough]
    return Choice(max(followers, key=_usual_side_px), had_company=True)


def _sort_by_person(by_frame: list[list[CalibrationSample]]) -> list[list[CalibrationSample]]:
    """The fullest frame shows who there is. Every frame's faces go to those whose place and size they are nearest."""
    seats = _seats(max(by_frame, key=len, default=[]))
    people: list[list[CalibrationSample]] = [[] for _ in seats]
    for samples in filter(None, by_frame):
        faces, persons = linear_sum_assignment(cdist(_seats(samples), seats))
        for face, person in zip(faces, persons, strict=True):
            people[person].append(samples[face])
    return people


def _seats(samples: list[CalibrationSample]) -> Array:
    """The centre and the side (faces, 3) of each face's box, in pixels."""
    boxes = [box_around(sample.face.landmarks_px) for sample in samples]
    return np.array([(box.x_px, box.y_px, box.side_px) for box in boxes])


def _following_score(samples: list[CalibrationSample], network: GazeNetwork) -> float:
    """From 0 to 1. It has no sign, since the footage may be mirrored."""
    observed = observe([sample.face for sample in samples], generic_face(), network)
    following = measure_following(observed, np.array([sample.target_px for sample in samples]))
    return (abs(following.across) + abs(following.down)) / 2


def _usual_side_px(samples: list[CalibrationSample]) -> float:
    return float(np.median([box_around(sample.face.landmarks_px).side_px for sample in samples]))
