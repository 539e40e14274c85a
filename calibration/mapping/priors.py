"""What is believed of the geometry's parameters before any target is seen: an independent Gaussian for each.

Nine targets give eighteen numbers, and the model in `rays.py` has thirty-two parameters, so these matter.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from calibration.mapping.rays import EYE_CUES, PARAMETER_SHAPES
from calibration.screen import Screen
from models.geometry import Array

BEZEL_MM = 15.0
"""From the top of the picture to the camera."""
USUAL_EXPECTED_ERROR_DEG = 6.0
"""What the network expects of itself on a clear picture of a real eye."""
SCREEN_SCALE_SPREADS = {"user": 0.04, "system": 0.06, "guess": 0.25}
"""As a share of the size. A ruler is good to a few per cent, and a guess must cover laptops and large monitors."""


class Prior(NamedTuple):
    """A Gaussian for each entry of one parameter. A single number stands for all of its entries."""

    mean: ArrayLike
    spread: ArrayLike
    """The standard deviation."""
    is_gain: bool = False
    """Whether the fit may also try it with a narrower spread."""


class PriorVectors(NamedTuple):
    """The priors of all parameters as flat vectors (parameters,), in the order that `RayParameters.unpack` reads."""

    mean: Array
    spread: Array
    is_gain: Array


# Each cue's gain into (pitch, yaw), in radians of gaze for each radian of cue. Every cue understates the eye's turn,
# so the means for one axis add up to more than one. A cue has next to no say in the other axis.
CUE_PRIORS = {
    "network pitch": Prior(mean=(0.7, 0.0), spread=(0.15, 0.08)),
    "network yaw": Prior(mean=(0.0, 0.7), spread=(0.06, 0.15)),
    # The lids hide the top and bottom of the iris, so its height is less sure than its place across.
    "iris pitch": Prior(mean=(0.5, 0.0), spread=(0.5, 0.05)),
    "iris yaw": Prior(mean=(0.0, 0.5), spread=(0.05, 0.3)),
    # The upper lid follows the gaze up and down. The lower one does so in some people only.
    "upper lid": Prior(mean=(0.3, 0.0), spread=(0.3, 0.02)),
    "lower lid": Prior(mean=(0.0, 0.0), spread=(0.3, 0.02)),
}


def geometry_priors(screen: Screen, expected_error_deg: float) -> PriorVectors:
    """The priors for one screen, and for eyes of which the network usually expects this error."""
    priors = {
        # Radians. A camera is often tilted down by ten degrees, seldom turned aside, and hardly ever rolled.
        "screen_rotation": Prior(mean=0, spread=(0.2, 0.12, 0.04)),
        # Millimetres. The camera most likely sits on top of the screen, but may be anywhere round it, near its plane.
        "screen_centre_mm": Prior(mean=(0, screen.height_mm / 2 + BEZEL_MM, 0), spread=(120, 150, 40)),
        # A log ratio. The stated size is as good as its source.
        "log_screen_scale": Prior(mean=0, spread=SCREEN_SCALE_SPREADS[screen.size_source]),
        # A log ratio. One spread covers diagonal views of about 60° to 76°.
        "log_focal_scale": Prior(mean=0, spread=0.15),
        # Radians. The network has a bias for each person, more in pitch than in yaw, and the visual axis lies a few
        # degrees off the optical one.
        "offset": Prior(mean=0, spread=(0.1, 0.05)),
        # Radians. The two eyes are mirror images, so a bias toward the nose has opposite signs in them.
        "offset_asymmetry": Prior(mean=0, spread=0.1),
        # Radians for each radian. The measured turn of the head may be too large or small, but hardly mixes its axes.
        "head_gains": Prior(mean=0, spread=((0.25, 0.05), (0.05, 0.17)), is_gain=True),
        # A factor. The eye's pitch is read less surely than its yaw.
        "gain": Prior(mean=1, spread=(0.25, 0.12), is_gain=True),
        # A factor. One person's eyes are much alike.
        "gain_asymmetry": Prior(mean=0, spread=0.08, is_gain=True),
        "cue_gains": _cue_gains_prior(expected_error_deg),
    }

    def flat(field: str) -> Array:
        parts = (np.broadcast_to(getattr(priors[name], field), shape) for name, shape in PARAMETER_SHAPES.items())
        return np.concatenate([part.ravel() for part in parts])

    return PriorVectors(mean=flat("mean"), spread=flat("spread"), is_gain=flat("is_gain"))


def _cue_gains_prior(expected_error_deg: float) -> Prior:
    """Where the network doubts itself, the landmarks are expected to do more of the work."""
    network_share = min(USUAL_EXPECTED_ERROR_DEG / expected_error_deg, 1)
    means = []
    for cue in EYE_CUES:
        share = network_share if cue.startswith("network") else 2 - network_share
        means.append(share * np.array(CUE_PRIORS[cue].mean))
    spreads = np.array([CUE_PRIORS[cue].spread for cue in EYE_CUES])
    return Prior(np.array(means), spreads, is_gain=True)
