"""What the tracker makes of one frame."""

from typing import Literal, NamedTuple

from app.sources.frame import Frame
from calibration.mapping.mapper import Change
from models.face_crop import FaceCrop
from models.geometry import Array
from models.observe import Observation

State = Literal["tracked", "blink", "no_face", "other_face", "wrong_shape", "unreadable", "frozen", "drift_check"]
"""Why a sample has a point, or has none. docs/files.md explains each."""


class GazeSample(NamedTuple):
    """A row of a recording. It has a filtered point only when its state is `tracked`."""

    time_ms: float
    frame: int
    state: State
    point_px: Array | None = None
    """(2,), filtered."""
    raw_point_px: Array | None = None
    confidence: float | None = None
    reliability: Array | None = None
    """(2,): the left eye's and the right's."""
    head_deg: Array | None = None
    """(3,): pitch, yaw and roll."""
    head_camera_mm: Array | None = None
    """(3,): midway between the eyes."""
    change: Change = "none"
    """Since the calibration."""
    repeated: bool = False
    """Whether the frame is a copy of the one before. The sample is then a copy too, and no new measurement."""
    traits: Array | None = None
    """What the raw point was mapped from, by which a later fit can map it again."""


class FrameResult(NamedTuple):
    """A frame, and the outcome of each stage that it went through."""

    frame: Frame
    face: FaceCrop | None
    """None if the participant is not in the frame."""
    observation: Observation | None
    """None without a face."""
    sample: GazeSample | None
    """None until there is a calibration."""
