"""The measures in Cheng et al. 2018, for any estimator of both eyes' gaze."""

from collections.abc import Callable

import numpy as np

from models.geometry import Array, Image, angle_between_deg, to_direction, unit
from models.normalize import DISTANCE_MM
from training.datasets.pairs import Pairs
from training.render.scene import head_rotation

Estimator = Callable[[Image, Array], tuple[Array, Array | None]]
"""From patches and head poses to each eye's gaze, and E-Net's probabilities if there is an E-Net."""

CHOICES = "Two eyes", "E-Net's choice", "Better eye", "Worse eye", "Gap", "Near eye", "Frontal eye", "Face's centre"
SUBSTITUTES = "Black", "Copy", "Random eye", "Fixed eye"
EYES_FROM_FACE_CENTRE_MM = np.array([(31.5, -23.0, 0.0), (-31.5, -23.0, 0.0)])
"""The centre is the mean of the eyes' and the mouth's corners."""


def errors_deg(gaze: Array, pairs: Pairs) -> Array:
    return angle_between_deg(to_direction(gaze), to_direction(pairs["gaze"]))


def errors_by_choice_deg(estimate: Estimator, pairs: Pairs) -> Array:
    """Table 2's columns and Fig. 3b's measure, in the order of `CHOICES`."""
    gaze, reliability = estimate(pairs["patches"], pairs["head"])
    errors, head = errors_deg(gaze, pairs), pairs["head"]

    def of(eyes: np.ndarray) -> float:
        return errors[np.arange(len(errors)), eyes.astype(int)].mean()

    better, worse = np.sort(errors).mean(axis=0)
    chosen = np.nan if reliability is None else of(reliability.argmax(axis=1))
    # A head that turns to its own left brings the right eye nearer.
    near, frontal = of(head[..., 1].mean(axis=1) < 0), of(to_direction(head)[..., 2].argmin(axis=1))
    from_centre = angle_between_deg(from_face_centre(gaze, head), from_face_centre(pairs["gaze"], head)).mean()
    return np.array([errors.mean(), chosen, better, worse, worse - better, near, frontal, from_centre])


def from_face_centre(gaze: Array, head: Array) -> Array:
    """The mean direction, in the head's frame, from the face's centre to where each ray is 600 mm on."""
    rotations = np.array([[head_rotation(pitch, yaw, 0) for pitch, yaw in pair] for pair in head])
    rays = np.einsum("feij,fei->fej", rotations, to_direction(gaze))
    return unit(EYES_FROM_FACE_CENTRE_MM + DISTANCE_MM * rays).mean(axis=1)


def one_eye_errors_deg(estimate: Estimator, pairs: Pairs, strangers: Pairs) -> Array:
    """Table 3: each eye's error (2, substitutes) when the other is replaced. `strangers` are other people's pairs."""
    drawn = strangers[np.random.default_rng(0).integers(len(strangers), size=len(pairs))]
    frontal = strangers[(np.abs(strangers["gaze"]) + np.abs(strangers["head"])).sum(axis=(1, 2)).argmin()]
    errors = np.empty((2, len(SUBSTITUTES)))
    for eye, other in ((0, 1), (1, 0)):
        patches = pairs["patches"].copy()
        substitutes = 0, patches[:, eye], drawn["patches"][:, other], frontal["patches"][other]
        for column, substitute in enumerate(substitutes):
            patches[:, other] = substitute
            errors[eye, column] = errors_deg(estimate(patches, pairs["head"])[0], pairs)[:, eye].mean()
    return errors
