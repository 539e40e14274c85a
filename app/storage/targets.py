"""The targets file: where the target was in each frame."""

import math
from pathlib import Path

import numpy as np

from app.storage.table_reader import read_columns
from calibration.coverage import is_crowded_top_left
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

COLUMNS = "frame", "x_px", "y_px"
OVERHANG = 0.05
"""A moving target may slip this share of the screen past its edge."""


def read_targets(path: Path, screen: Screen) -> dict[int, Array]:
    """The target (2,) of each frame that has one, by the frame's number. A row with neither coordinate has none."""
    targets_px: dict[int, Array] = {}
    columns = read_columns(path, COLUMNS)
    for line, (frame, x, y) in zip(columns.lines, columns.stacked(*COLUMNS).tolist(), strict=True):
        if math.isnan(x) and math.isnan(y):
            continue
        where = f"Line {line} of {path}"
        _check_row(where, frame, x, y, screen)
        first_given_px = targets_px.setdefault(int(frame), np.array([x, y]))
        if tuple(first_given_px) != (x, y):
            raise UserError(f"{where} gives frame {frame:g} a second, different target.")
    if not targets_px:
        raise UserError(f"The file {path} lists no targets.")
    _check_units(np.array(list(targets_px.values())), path, screen)
    return targets_px


def _check_units(targets_px: Array, path: Path, screen: Screen) -> None:
    """Targets (n, 2) in too large a unit all lie toward the top left, and would be fitted without a sign of trouble."""
    if targets_px.max() <= 1:
        raise UserError(f"The targets in {path} all lie between 0 and 1, but they must be in pixels.")
    if not is_crowded_top_left(targets_px, screen):
        return
    if targets_px.max() <= 100:
        raise UserError(f"The targets in {path} all lie between 0 and 100, like per cent, but they must be in pixels.")
    right_px, bottom_px = targets_px.max(axis=0)
    raise UserError(
        f"The targets in {path} reach only to ({right_px:g}, {bottom_px:g}) on a {screen.resolution} screen. "
        "Either some are missing, or they are for another resolution, or in points on a scaled screen: "
        "give the screen's size in the units that the targets are in."
    )


def _check_row(where: str, frame: float, x: float, y: float, screen: Screen) -> None:
    if any(map(math.isnan, (frame, x, y))):
        raise UserError(f"{where} lacks its frame or one of its coordinates.")
    if frame < 0 or not frame.is_integer():
        raise UserError(f"{where} has frame {frame:g}, but frames are whole numbers counted from 0.")
    shares = x / screen.width_px, y / screen.height_px
    if any(abs(share - 0.5) > 0.5 + OVERHANG for share in shares):
        raise UserError(f"{where} has the target ({x:g}, {y:g}), which is off a {screen.resolution} screen.")
