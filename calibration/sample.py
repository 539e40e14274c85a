"""The evidence that a calibration is made from."""

from typing import NamedTuple

from models.face_crop import FaceCrop
from models.geometry import Array


class CalibrationSample(NamedTuple):
    """One frame of someone who was being shown a target."""

    time_ms: float
    target_px: Array
    """(2,)"""
    face: FaceCrop
