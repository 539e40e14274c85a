"""The targets file: where the target was in each frame."""

import math
from pathlib import Path

import numpy as np

from app.storage.tables import read_columns
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

OVERHANG = 0.05
"""A moving target may slip this share of the screen past its edge."""


def read_targets(path: Path, screen: Screen) -> dict[int, Array]:
    """A row with neither coordinate is a frame with no target."""
    targets: dict[int, Array] = {}
    lines, numbers, _ = read_columns(path, ("frame", "x_px", "y_px"))
    for line, (frame, x, y) in zip(lines, numbers.tolist(), strict=True):
        where = f"Line {line} of {path}"
        if math.isnan(x) and math.isnan(y):
            continue
        if math.isnan(frame + x + y):
            raise UserError(f"{where} lacks its frame or one of its coordinates.")
        if frame < 0 or not frame.is_integer():
            raise UserError(f"{where} has frame {frame:g}, but frames are whole numbers counted from 0.")
        if max(abs(x / screen.width_px - 0.5), abs(y / screen.height_px - 0.5)) > 0.5 + OVERHANG:
            raise UserError(f"{where} has the target ({x:g}, {y:g}), which is off a {screen.resolution} screen.")
        if tuple(targets.setdefault(int(frame), np.array([x, y]))) != (x, y):
            raise UserError(f"{where} gives frame {frame:g} a second, different target.")
    if not targets:
        raise UserError(f"The file {path} lists no targets.")
    if np.max(list(targets.values())) <= 1:
        raise UserError(f"The targets in {path} all lie between 0 and 1, but they must be in pixels.")
    return targets
