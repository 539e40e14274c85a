"""Angles on the screen, and data quality at targets as ETDQualitizer defines it."""

from collections.abc import Iterable

import numpy as np

from calibration.screen import Screen
from calibration.validation.result import TargetResult
from models.geometry import Array, angle_between_deg, unit


def to_degrees(points_px: Array, screen: Screen, distance_mm: float) -> Array:
    """Azimuth and elevation (Fick angles) for an eye straight in front of the screen's centre."""
    across, down = np.moveaxis(screen.to_mm(points_px), -1, 0)
    return np.degrees(np.stack([np.arctan2(across, distance_mm), np.arctan2(down, np.hypot(across, distance_mm))], -1))


def pixels_per_degree(screen: Screen, distance_mm: float) -> Array:
    """Across and down, at the screen's centre."""
    return distance_mm * np.tan(np.radians(1)) * screen.size_px / screen.size_mm


def separation_deg(first_px: Array, second_px: Array, screen: Screen, distance_mm: float) -> float:
    """The angle between the mean directions of two points or sets of points."""
    first, second = (
        unit(np.insert(screen.to_mm(np.atleast_2d(points)), 2, distance_mm, axis=1)).mean(axis=0)
        for points in (first_px, second_px)
    )
    return float(angle_between_deg(first, second))


def measure_targets(results: Iterable[TargetResult], screen: Screen, distance_mm: float) -> Array:
    """A row for each target with gaze: accuracy in pixels and degrees, the RMS step in both, and STD in degrees."""
    rows = []
    for target_px, gaze_px in ((np.array(r.target_px), np.array(r.gaze_px)) for r in results if r.gaze_px):
        gaze_deg = to_degrees(gaze_px, screen, distance_mm)
        offsets = np.hypot(*gaze_px.mean(axis=0) - target_px), separation_deg(gaze_px, target_px, screen, distance_mm)
        spreads = _rms_step(gaze_px), _rms_step(gaze_deg), np.hypot(*gaze_deg.std(axis=0))
        rows.append([*offsets, *(spreads if len(gaze_px) > 1 else [np.nan] * 3)])
    return np.reshape(rows, (-1, 5))


def average(values: Array) -> float | None:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else None


def _rms_step(points: Array) -> float:
    return np.sqrt((np.diff(points, axis=0) ** 2).sum() / max(len(points) - 1, 1))
