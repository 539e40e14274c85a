from typing import Literal, NamedTuple

from models.geometry import Array

State = Literal["tracked", "blink", "no_face", "other_face", "wrong_shape", "drift_check"]


class GazeSample(NamedTuple):
    """What one frame says about the gaze. It has a filtered point only when the state is `tracked`."""

    time_ms: float
    frame: int
    state: State
    point_px: Array | None = None
    raw_point_px: Array | None = None
    confidence: float | None = None
    reliability: Array | None = None
    """Left eye, right eye."""
    head_deg: Array | None = None
    """Pitch, yaw, roll."""
    head_camera_mm: Array | None = None
    in_range: bool = True
    """Whether the head is near a pose that was calibrated."""
