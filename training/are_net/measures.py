"""The measures in Cheng et al. 2018, Section 5, for any method that estimates both eyes' gaze."""

from typing import NamedTuple, Protocol

import numpy as np

from models.geometry import Array, Image, angle_between_deg, to_direction, unit
from models.normalize import DISTANCE_MM
from training.datasets.pairs import Pairs
from training.render.scene import head_rotation

EYES_FROM_FACE_CENTRE_MM = np.array([(31.5, -23.0, 0.0), (-31.5, -23.0, 0.0)])
"""In the head's frame. The centre is the mean of the eyes' and the mouth's corners."""
SUBSTITUTES = "Black", "Copy", "Random eye", "Fixed eye"
"""What Table 3 shows a network in place of one eye."""


class PairEstimates(NamedTuple):
    """What a method makes of some pairs."""

    gaze: Array
    """(frames, 2, 2)"""
    reliability: Array | None = None
    """(frames, 2): E-Net's probabilities, if the method has an E-Net."""


class Estimator(Protocol):
    """A trained method."""

    def __call__(self, patches: Image, head: Array, /) -> PairEstimates:
        """Read `patches` (frames, 2, 36, 60), given the head's angles in each eye's view (frames, 2, 2)."""


class ChoiceErrors(NamedTuple):
    """The mean error in degrees under each way of choosing an eye: Table 2's columns, and then Fig. 3b's measure."""

    two_eyes: float
    e_nets_choice: float
    """NaN for a method with no E-Net."""
    better_eye: float
    worse_eye: float
    gap: float
    """The worse eye's error less the better's."""
    near_eye: float
    frontal_eye: float
    face_centre: float


def errors_by_choice_deg(estimator: Estimator, pairs: Pairs) -> ChoiceErrors:
    """Run a method on filmed pairs, and judge it in each of Table 2's ways."""
    head = pairs["head"]
    gaze, reliability = estimator(pairs["patches"], head)
    errors_deg = _errors_deg(gaze, pairs)

    def mean_of_chosen(eyes: Array) -> float:
        return errors_deg[np.arange(len(pairs)), eyes].mean()

    better_deg, worse_deg = np.sort(errors_deg, axis=1).mean(axis=0)
    # A head that turns to its own left, where yaw is negative, brings the right eye nearer.
    near_eyes = np.where(head[..., 1].mean(axis=1) < 0, 1, 0)
    frontal_eyes = to_direction(head)[..., 2].argmin(axis=1)
    return ChoiceErrors(
        two_eyes=errors_deg.mean(),
        e_nets_choice=np.nan if reliability is None else mean_of_chosen(reliability.argmax(axis=1)),
        better_eye=better_deg,
        worse_eye=worse_deg,
        gap=worse_deg - better_deg,
        near_eye=mean_of_chosen(near_eyes),
        frontal_eye=mean_of_chosen(frontal_eyes),
        face_centre=angle_between_deg(from_face_centre(gaze, head), from_face_centre(pairs["gaze"], head)).mean(),
    )


def from_face_centre(gaze: Array, head: Array) -> Array:
    """One direction (frames, 3) in the head's frame, from both eyes' angles (frames, 2, 2).

    It is the mean of the directions from the face's centre to the point 600 mm along each eye's ray.
    """
    head_to_view = np.array([[head_rotation(pitch, yaw, 0) for pitch, yaw in pair] for pair in head])
    rays_in_head = np.einsum("feij,fei->fej", head_to_view, to_direction(gaze))
    return unit(EYES_FROM_FACE_CENTRE_MM + DISTANCE_MM * rays_in_head).mean(axis=1)


def one_eye_errors_deg(estimator: Estimator, pairs: Pairs, strangers: Pairs) -> Array:
    """Table 3: each eye's mean error (2, `SUBSTITUTES`) when the other is replaced. `strangers` are other people."""
    random_pairs = strangers[np.random.default_rng(0).integers(len(strangers), size=len(pairs))]
    total_turn = (np.abs(strangers["gaze"]) + np.abs(strangers["head"])).sum(axis=(1, 2))
    most_frontal_pair = strangers[total_turn.argmin()]

    errors_deg = np.empty((2, len(SUBSTITUTES)))
    for eye, other_eye in ((0, 1), (1, 0)):
        substitutes = {
            "Black": 0,
            "Copy": pairs["patches"][:, eye],
            "Random eye": random_pairs["patches"][:, other_eye],
            "Fixed eye": most_frontal_pair["patches"][other_eye],
        }
        for column, name in enumerate(SUBSTITUTES):
            patches = pairs["patches"].copy()
            patches[:, other_eye] = substitutes[name]
            gaze = estimator(patches, pairs["head"]).gaze
            errors_deg[eye, column] = _errors_deg(gaze, pairs)[:, eye].mean()
    return errors_deg


def _errors_deg(gaze: Array, pairs: Pairs) -> Array:
    """Each eye's angular error (frames, 2): Eqs. 2 and 3."""
    return angle_between_deg(to_direction(gaze), to_direction(pairs["gaze"]))
