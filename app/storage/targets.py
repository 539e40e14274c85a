"""The targets file: where the target was in each frame, or from each time on."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.sources.frame import Frame
from app.storage.table_reader import Columns, has_columns, read_columns
from calibration.coverage import is_crowded_top_left
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

BY_FRAME = "frame", "x_px", "y_px"
BY_TIME = "time_ms", "x_px", "y_px"
OVERHANG = 0.05
"""A moving target may slip this share of the screen past its edge."""
LONE_HOLD_MS = 1000.0


class TimedTargets(NamedTuple):
    """Targets that each hold from one time of a video until another. The arrays have a row for each."""

    starts_ms: Array
    ends_ms: Array
    places_px: Array


type Targets = dict[int, Array] | TimedTargets
"""By the frames' numbers, or by their times."""


def target_at(targets: Targets, frame: Frame) -> Array | None:
    """The frame's target (2,), if it has one."""
    if isinstance(targets, dict):
        return targets.get(frame.number)
    if frame.still:
        raise UserError("Images have no times, so their targets must be given by frame and not by time_ms.")
    row = np.searchsorted(targets.starts_ms, frame.time_ms, side="right") - 1
    return targets.places_px[row] if row >= 0 and frame.time_ms < targets.ends_ms[row] else None


def check_within_source(targets: Targets, last_frame: Frame) -> None:
    """Raise `UserError` if any target comes after a source's last frame, as it would in a file for another source."""
    if isinstance(targets, dict):
        if max(targets) > last_frame.number:
            last = max(targets)
            raise UserError(f"The targets run to frame {last}, past the end of the source (frames count from 0).")
    elif targets.starts_ms[-1] > last_frame.time_ms + LONE_HOLD_MS:
        raise UserError(
            f"The targets run to {targets.starts_ms[-1]:.0f} ms, past the end of the source at "
            f"{last_frame.time_ms:.0f} ms (times count from its first frame)."
        )


def read_targets(path: Path, screen: Screen, covers_screen: bool = True) -> Targets:
    """A row with neither coordinate has no target. Unless they should cover the screen, they may lie anywhere on it."""
    targets: Targets
    if has_columns(path, ["time_ms"]) and not has_columns(path, BY_FRAME):
        targets = _by_time(read_columns(path, BY_TIME), path, screen)
        places_px = targets.places_px
    else:
        targets = _by_frame(read_columns(path, BY_FRAME), path, screen)
        places_px = np.array(list(targets.values()))
    if len(places_px) == 0:
        raise UserError(f"The file {path} lists no targets.")
    if places_px.max() <= 1:
        raise UserError(f"The targets in {path} all lie between 0 and 1, but they must be in pixels.")
    if covers_screen:
        _check_units(places_px, path, screen)
    return targets


def _by_frame(columns: Columns, path: Path, screen: Screen) -> dict[int, Array]:
    targets_px: dict[int, Array] = {}
    for line, (frame, x, y) in zip(columns.lines, columns.stacked(*BY_FRAME).tolist(), strict=True):
        if math.isnan(x) and math.isnan(y):
            continue
        where = f"Line {line} of {path}"
        if any(map(math.isnan, (frame, x, y))):
            raise UserError(f"{where} lacks its frame or one of its coordinates.")
        if frame < 0 or not frame.is_integer():
            raise UserError(f"{where} has frame {frame:g}, but frames are whole numbers counted from 0.")
        _check_place(where, x, y, screen)
        first_given_px = targets_px.setdefault(int(frame), np.array([x, y]))
        if tuple(first_given_px) != (x, y):
            raise UserError(f"{where} gives frame {frame:g} a second, different target.")
    return targets_px


def _by_time(columns: Columns, path: Path, screen: Screen) -> TimedTargets:
    """Each row holds until the next. The last holds for as long as the longest before it, since a video may run on."""
    rows = columns.stacked(*BY_TIME)
    for line, (time_ms, x, y) in zip(columns.lines, rows.tolist(), strict=True):
        where = f"Line {line} of {path}"
        if math.isnan(x) != math.isnan(y) or (math.isnan(time_ms) and not math.isnan(x)):
            raise UserError(f"{where} lacks its time or one of its coordinates.")
        _check_place(where, x, y, screen)

    rows = rows[np.isfinite(rows[:, 0])]
    # A row that only ends a target goes before one that starts another at the same time.
    rows = rows[np.lexsort((np.isfinite(rows[:, 1]), rows[:, 0]))]
    starts_ms = rows[:, 0]
    has_target = np.isfinite(rows[:, 1])
    holds_ms = np.diff(starts_ms)
    last_hold_ms = holds_ms[has_target[:-1]].max(initial=0) or LONE_HOLD_MS
    ends_ms = starts_ms + np.append(holds_ms, last_hold_ms)[: len(starts_ms)]
    return TimedTargets(starts_ms[has_target], ends_ms[has_target], rows[has_target, 1:])


def _check_units(targets_px: Array, path: Path, screen: Screen) -> None:
    """Targets (n, 2) in too large a unit all lie toward the top left, and would be fitted without a sign of trouble."""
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


def _check_place(where: str, x: float, y: float, screen: Screen) -> None:
    shares = x / screen.width_px, y / screen.height_px
    if any(abs(share - 0.5) > 0.5 + OVERHANG for share in shares):
        raise UserError(f"{where} has the target ({x:g}, {y:g}), which is off a {screen.resolution} screen.")
