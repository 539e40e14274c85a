"""Tells the user, one thing at a time, what to change for a better picture."""

from collections import Counter, deque

import numpy as np

from app.tracking.sample import FrameResult
from models.face_crop import FaceCrop
from models.geometry import Image
from models.landmarks import RIGID
from models.observe import Observation

READY = "Your face is tracked well."
NO_FACE = "No face found. Face the camera."
TOO_DARK = "Too dark. Turn on a light in front of you."
WASHED_OUT = "Your eyes look washed out. Avoid light behind you, and reflections in glasses."
HARD_TO_READ = "Your eyes are hard to read. Raise your chin or lower the camera, and keep hair and rims clear of them."
ADVICE_FOR_CHANGES = {
    "none": READY,
    "face": "Something seems to cover part of your face. Take it away, or calibrate again with it on.",
    "picture": "Your eyes are harder to read than when you calibrated. Put the light back, or run a quick check.",
    "posture": "Your head has left the range that was calibrated. Sit as you did then, or run a quick check.",
}
ADVICE_FOR_STATES = {
    "other_face": "This face is not like the one that calibrated. If it is yours, run a quick check.",
    "wrong_shape": "The camera's picture has changed shape, so there is no gaze. Calibrate again.",
}

STEADYING_FRAMES = 15
DARK_FRAME_LEVEL = 35
DARK_EYES_LEVEL = 55
"""For the brightest tenth round the eyes, so that dark skin in good light passes."""
MIN_PIXELS_PER_MM = 0.75
"""An iris is then nine pixels wide. A sharper camera allows a greater distance."""
MAX_CUT_OFF_SHARE = 0.25
"""Of the landmarks that give the head's pose. Being near costs nothing until they leave the frame."""
MIN_ACROSS = 0.28
MAX_ACROSS = 0.72
MIN_DOWN = 0.15
MAX_DOWN = 0.7
"""These four bound where the eyes should be, in shares of the frame."""
SATURATED_LEVEL = 245
GLARE_SHARE = 0.04
"""Of the middle of an eye's crop."""
WASHED_OUT_SHARE = 0.68
"""A pupil is black. If the darkest of an eye is over this share of the usual level round it, stray light veils it."""
DARKEST_QUANTILE = 0.03
HARD_TO_READ_DEG = 9.0
"""The network's expected error, in the better eye."""


class Adviser:
    """Gives the commonest advice of the last half second, so that it does not flicker."""

    def __init__(self) -> None:
        self._recent: deque[str] = deque(maxlen=STEADYING_FRAMES)

    def update(self, result: FrameResult) -> str:
        """The advice to show after this frame."""
        self._recent.append(advise(result))
        [(commonest, _)] = Counter(self._recent).most_common(1)
        return commonest


def advise(result: FrameResult) -> str:
    """The most pressing advice for one frame, or `READY`."""
    sample = result.sample
    if sample and sample.state in ADVICE_FOR_STATES:
        return ADVICE_FOR_STATES[sample.state]
    if result.face is None or result.observation is None:
        is_dark = result.frame.image[::16, ::16].mean() < DARK_FRAME_LEVEL
        return TOO_DARK if is_dark else NO_FACE
    advice = (
        _about_light(result.face)
        or _about_glare(result.face)
        or _about_contrast(result.face)
        or _about_distance(result.face, result.observation)
        or _about_framing(result.face)
    )
    if advice:
        return advice
    if sample:  # Once calibrated, someone who reads the foot of the screen needs no telling that their lids are low.
        return ADVICE_FOR_CHANGES[sample.change]
    return HARD_TO_READ if result.observation.expected_error_deg.min() > HARD_TO_READ_DEG else READY


def _about_light(face: FaceCrop) -> str | None:
    bright_level = max(_level_at(_sorted_levels(crop[::3, ::3]), 0.9) for crop in face.crops)
    return TOO_DARK if bright_level < DARK_EYES_LEVEL else None


def _about_contrast(face: FaceCrop) -> str | None:
    for crop in face.crops:
        levels = _sorted_levels(_middle(crop))
        if _level_at(levels, DARKEST_QUANTILE) > WASHED_OUT_SHARE * _level_at(levels, 0.5):
            return WASHED_OUT
    return None


def _about_distance(face: FaceCrop, observation: Observation) -> str | None:
    if observation.pixels_per_mm.mean() < MIN_PIXELS_PER_MM:
        return "Too far for this camera to see your eyes well. Sit closer."
    rigid_px = face.landmarks_px[RIGID, :2]
    is_cut_off = ((rigid_px < 0) | (rigid_px >= face.frame_size)).any(axis=1)
    is_too_tall = np.ptp(face.landmarks_px[:, 1]) > face.frame_size[1]
    if is_too_tall and is_cut_off.mean() > MAX_CUT_OFF_SHARE:
        return "Too close to fit in the picture. Sit back a little."
    return None


def _about_framing(face: FaceCrop) -> str | None:
    across, down = face.eye_centres_px.mean(axis=0) / face.frame_size
    if not MIN_ACROSS < across < MAX_ACROSS:
        return f"Off centre. Move to your {'left' if across < 0.5 else 'right'}."
    if not MIN_DOWN < down < MAX_DOWN:
        return f"Off centre. Tilt the camera {'up' if down < 0.5 else 'down'}."
    return None


def _about_glare(face: FaceCrop) -> str | None:
    sides = [side for side, crop in zip(("left", "right"), face.crops, strict=True) if _has_glare(crop)]
    if not sides:
        return None
    where = "both eyes" if len(sides) == 2 else f"your {sides[0]} eye"
    return f"Glare on {where}. Move the lamp, or tilt your glasses."


def _has_glare(crop: Image) -> bool:
    return bool((_middle(crop) >= SATURATED_LEVEL).mean() > GLARE_SHARE)


def _sorted_levels(crop: Image) -> Image:
    """For bytes, sorting is several times quicker than NumPy's quantiles."""
    return np.sort(crop, axis=None, kind="stable")


def _level_at(sorted_levels: Image, quantile: float) -> int:
    return int(sorted_levels[int(quantile * sorted_levels.size)])


def _middle(crop: Image) -> Image:
    height, width = crop.shape
    return crop[height // 4 : -height // 4, width // 5 : -width // 5]
