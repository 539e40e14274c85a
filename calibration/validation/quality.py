"""Angles on the screen, and data quality at targets as ETDQualitizer defines it.

Every angle is as seen by an eye straight in front of the screen's centre.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from calibration.screen import Screen
from calibration.validation.result import TargetResult
from models.geometry import Array, angle_between_deg, unit


class TargetQuality(NamedTuple):
    """The quality at one target. The measures of precision are NaN if it has a single sample."""

    accuracy_px: float
    accuracy_deg: float
    """From the target to the mean gaze."""
    rms_step_px: float = np.nan
    rms_step_deg: float = np.nan
    """The root mean square step from sample to sample."""
    std_deg: float = np.nan
    """The samples' standard deviation, over both axes together."""


def measure_targets(results: Iterable[TargetResult], screen: Screen, distance_mm: float) -> list[TargetQuality]:
    """The quality at each target that has any gaze."""
    return [_measure_target(result, screen, distance_mm) for result in results if result.gaze_px]


class GazeError(NamedTuple):
    """How far gaze lies from its target, in both units."""

    px: float
    deg: float


def mean_offset(results: Iterable[TargetResult], screen: Screen, distance_mm: float) -> GazeError | None:
    """The error of each target's mean gaze, averaged over the targets. None without gaze."""
    qualities = measure_targets(results, screen, distance_mm)
    if not qualities:
        return None
    return GazeError(
        px=float(np.mean([quality.accuracy_px for quality in qualities])),
        deg=float(np.mean([quality.accuracy_deg for quality in qualities])),
    )


def median_error(results: Iterable[TargetResult], screen: Screen, distance_mm: float) -> GazeError | None:
    """The error that half of the single samples are within, with every target counting equally. None without gaze."""
    errors = []
    weights = []
    for result in results:
        target_px = np.array(result.target_px)
        for gaze_px in np.array(result.gaze_px):
            error_px = float(np.linalg.norm(gaze_px - target_px))
            errors.append(GazeError(error_px, separation_deg(gaze_px, target_px, screen, distance_mm)))
            weights.append(1 / len(result.gaze_px))
    if not errors:
        return None
    order = np.argsort([error.deg for error in errors])
    weight_so_far = np.cumsum(np.array(weights)[order])
    return errors[order[np.searchsorted(weight_so_far, weight_so_far[-1] / 2)]]


def mean_of_known(values: Iterable[float]) -> float | None:
    """The mean of the finite values, or None if there are none."""
    known = [value for value in values if np.isfinite(value)]
    return float(np.mean(known)) if known else None


def to_degrees(points_px: Array, screen: Screen, distance_mm: float) -> Array:
    """Points (..., 2) as azimuth and elevation (Fick angles)."""
    across_mm, down_mm = np.moveaxis(screen.to_mm(points_px), -1, 0)
    azimuth = np.arctan2(across_mm, distance_mm)
    elevation = np.arctan2(down_mm, np.hypot(across_mm, distance_mm))
    return np.degrees(np.stack([azimuth, elevation], axis=-1))


def pixels_per_degree(screen: Screen, distance_mm: float) -> Array:
    """The length (2,) of one degree across and down, at the screen's centre."""
    return distance_mm * np.tan(np.radians(1)) * screen.size_px / screen.size_mm


def separation_deg(first_px: Array, second_px: Array, screen: Screen, distance_mm: float) -> float:
    """The angle between the mean directions of two points (2,) or sets of points (n, 2)."""

    def mean_direction(points_px: Array) -> Array:
        on_screen_mm = screen.to_mm(np.atleast_2d(points_px))
        from_eye_mm = np.insert(on_screen_mm, 2, distance_mm, axis=1)
        return unit(from_eye_mm).mean(axis=0)

    return float(angle_between_deg(mean_direction(first_px), mean_direction(second_px)))


def _measure_target(result: TargetResult, screen: Screen, distance_mm: float) -> TargetQuality:
    target_px = np.array(result.target_px)
    gaze_px = np.array(result.gaze_px)
    accuracy_px = float(np.linalg.norm(gaze_px.mean(axis=0) - target_px))
    accuracy_deg = separation_deg(gaze_px, target_px, screen, distance_mm)
    if len(gaze_px) == 1:
        return TargetQuality(accuracy_px, accuracy_deg)
    gaze_deg = to_degrees(gaze_px, screen, distance_mm)
    std_deg = float(np.linalg.norm(gaze_deg.std(axis=0)))
    return TargetQuality(accuracy_px, accuracy_deg, _rms_step(gaze_px), _rms_step(gaze_deg), std_deg)


def _rms_step(points: Array) -> float:
    squared_steps = (np.diff(points, axis=0) ** 2).sum(axis=1)
    return float(np.sqrt(squared_steps.mean()))
