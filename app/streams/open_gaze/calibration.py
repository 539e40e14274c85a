"""What clients are told while a calibration of theirs runs."""

import numpy as np

from app.streams.requests import CalibrationRequest, Fields
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.geometry import Array

SAME_TARGET = 0.01
"""A result belongs to a target that lies within this share of the screen."""


def target_fields(step: str, number: int, target: Array) -> Fields:
    """The start or the end of one target, which is in shares of the screen."""
    x, y = target
    return {"ID": step, "PT": number, "CALX": x, "CALY": y}


def result_fields(request: CalibrationRequest, validation: Validation | None, screen: Screen) -> Fields:
    """Each target, and the mean gaze there by a fit that left it out. With no validation, none is valid."""
    fields: Fields = {"ID": "CALIB_RESULT"}
    for number, (target_x, target_y) in enumerate(request.targets, start=1):
        gaze = _mean_gaze(np.array([target_x, target_y]), validation, screen) if validation else None
        gaze_x, gaze_y = (0.0, 0.0) if gaze is None else gaze
        fields[f"CALX{number}"] = target_x
        fields[f"CALY{number}"] = target_y
        for eye in "LR":
            fields[f"{eye}X{number}"] = gaze_x
            fields[f"{eye}Y{number}"] = gaze_y
            fields[f"{eye}V{number}"] = int(gaze is not None)
    return fields


def _mean_gaze(target: Array, validation: Validation, screen: Screen) -> Array | None:
    for result in validation.targets:
        is_this_target = np.abs(result.target_px / screen.size_px - target).max() < SAME_TARGET
        if is_this_target and result.gaze_px:
            return np.mean(result.gaze_px, axis=0) / screen.size_px
    return None
