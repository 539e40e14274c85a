"""Tells the user, one thing at a time, what to change for a better picture."""

from collections import Counter, deque

import numpy as np

from app.live.events import FrameTracked
from app.tracking.tracker import FrameResult
from models.geometry import Image

READY = "Your face is tracked well."
TOO_DARK = "Too dark. Turn on a light in front of you."
REFUSALS = {
    "other_face": "This face is not like the one that calibrated. If it is yours, correct drift or calibrate again.",
    "wrong_shape": "The camera's picture has changed shape, so there is no gaze. Calibrate again.",
}
DARK_FRAME = 35
DARK_EYES = 55
"""For the brightest tenth round the eyes, so that dark skin in good light passes."""
NEAREST_MM, FARTHEST_MM = 320, 800
SATURATED = 245
GLARE_SHARE = 0.04


class Adviser:
    """Gives the commonest advice of the last half second, so that it does not flicker, and counts the frames."""

    def __init__(self) -> None:
        self.dropped = 0
        self._recent: deque[str] = deque(maxlen=15)
        self._times_ms: deque[float] = deque(maxlen=30)
        self._number: int | None = None

    def update(self, tracked: FrameResult) -> FrameTracked:
        number, time_ms, *_ = tracked.frame
        self.dropped += 0 if self._number is None else number - self._number - 1
        self._number = number
        self._times_ms.append(time_ms)
        self._recent.append(advise(tracked))
        advice = Counter(self._recent).most_common(1)[0][0]
        rate_hz = 1000 * (len(self._times_ms) - 1) / max(time_ms - self._times_ms[0], 1)
        return FrameTracked(tracked, advice, advice == READY, rate_hz, self.dropped)


def advise(tracked: FrameResult) -> str:
    sighting, observation = tracked.face, tracked.observation
    if tracked.sample and tracked.sample.state in REFUSALS:
        return REFUSALS[tracked.sample.state]
    if sighting is None or observation is None:
        return TOO_DARK if tracked.frame.image[::16, ::16].mean() < DARK_FRAME else "No face found. Face the camera."
    if max(np.quantile(crop[::3, ::3], 0.9) for crop in sighting.crops) < DARK_EYES:
        return TOO_DARK
    distance_mm = observation.origins_camera_mm[:, 2].mean()
    if distance_mm > FARTHEST_MM:
        return "Too far. Sit closer, about an arm's length from the camera."
    if distance_mm < NEAREST_MM:
        return "Too close. Sit back a little."
    across, down = sighting.eye_centres_px.mean(axis=0) / sighting.frame_size
    if not 0.28 < across < 0.72:
        return f"Off centre. Move to your {'left' if across < 0.5 else 'right'}."
    if not 0.15 < down < 0.7:
        return f"Off centre. Tilt the camera {'up' if down < 0.5 else 'down'}."
    glaring = [side for side, crop in zip(("left", "right"), sighting.crops, strict=True) if _has_glare(crop)]
    if glaring:
        where = "both eyes" if len(glaring) == 2 else f"your {glaring[0]} eye"
        return f"Glare on {where}. Move the lamp, or tilt your glasses."
    if tracked.sample and not tracked.sample.in_range:
        return "Your head has left the range that was calibrated. Sit as you did then."
    return READY


def _has_glare(crop: Image) -> bool:
    height, width = crop.shape
    return bool((crop[height // 4 : -height // 4, width // 5 : -width // 5] >= SATURATED).mean() > GLARE_SHARE)
