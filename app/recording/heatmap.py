"""Where the gaze dwelt."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from app.recording.format import Recording
from calibration.formats import write_whole
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array, Image

HEATMAP_FILES = "heatmap.csv", "heatmap.png"
CELLS_ALONG = 96
SMOOTHING_DEG = 1.0
GAP_MS, GAP_INTERVALS = 250.0, 3.0
"""An interval longer than both is a gap in the data, not a long look."""
LONE_SAMPLE_MS = 1000 / 30
LONGEST_SIDE_PX = 7680


def durations_ms(times_ms: Array) -> Array:
    """How long each sample lasts: until the next, or one usual interval before a gap and at the end."""
    if len(times_ms) < 2:
        return np.full(len(times_ms), LONE_SAMPLE_MS)
    intervals = np.diff(times_ms)
    usual = float(np.median(intervals))
    return np.append(np.where(intervals > max(GAP_MS, GAP_INTERVALS * usual), usual, intervals), usual)


def count_dwell(screen: Screen, points_px: Array, lasting_ms: Array) -> Array:
    """Time in each cell (rows, columns). Points off the screen, or missing, count nowhere."""
    cells = np.maximum(np.round(screen.size_px * CELLS_ALONG / screen.size_px.max()), 1).astype(int)
    inside = screen.contains(points_px)
    columns, rows = (points_px[inside] * cells / screen.size_px).astype(int).T
    return np.bincount(rows * cells[0] + columns, lasting_ms[inside], cells.prod()).astype(float).reshape(cells[::-1])


def smooth(dwell_ms: Array, screen: Screen, distance_mm: float) -> Array:
    """The share of the time in each cell after smoothing. It sums to 1, or to 0 if there was none."""
    across, down = distance_mm * np.tan(np.radians(SMOOTHING_DEG)) * np.array(dwell_ms.shape[::-1]) / screen.size_mm
    blurred = cv2.GaussianBlur(dwell_ms, (0, 0), across, sigmaY=down, borderType=cv2.BORDER_REFLECT)
    return blurred / (blurred.sum() or 1)


def colour(density: Array, width_px: int, height_px: int) -> Image:
    """BGR in Inferno, which is perceptually uniform, from nothing to the peak."""
    enlarged = cv2.resize(density.astype(np.float32), (width_px, height_px), interpolation=cv2.INTER_CUBIC)
    return cv2.applyColorMap(
        cv2.convertScaleAbs(enlarged.clip(0), alpha=255 / (density.max() or 1)), cv2.COLORMAP_INFERNO
    )


@dataclass(frozen=True)
class Heatmap:
    screen: Screen
    dwell_ms: Array
    density: Array

    @classmethod
    def of(cls, recordings: Iterable[Recording]) -> "Heatmap":
        """Dwell adds up. In the density every recording counts equally, however long it is."""
        screens, dwells, densities = [], [], []
        for info, times_ms, points_px in recordings:
            screens.append(info.screen)
            if info.screen.resolution != screens[0].resolution:
                sizes = f"{screens[0].resolution} and {info.screen.resolution}"
                raise UserError(f"These recordings were made on screens of different sizes ({sizes}).")
            dwells.append(count_dwell(info.screen, points_px, durations_ms(times_ms)))
            densities.append(smooth(dwells[-1], info.screen, info.validation.distance_mm))
        density = np.sum(densities, axis=0)
        return cls(screens[0], np.sum(dwells, axis=0), density / (density.sum() or 1))

    def save(self, folder: Path) -> None:
        rows, columns = np.indices(self.dwell_ms.shape).reshape(2, -1)
        centres_px = (np.column_stack([columns, rows]) + 0.5) * self.screen.size_px / self.dwell_ms.shape[::-1]
        cells = zip(centres_px, self.dwell_ms.ravel(), self.density.ravel(), strict=True)
        lines = [f"{x:.1f},{y:.1f},{dwell:.2f},{density:.9f}\n" for (x, y), dwell, density in cells]
        size = np.ceil(self.screen.size_px * min(LONGEST_SIDE_PX / self.screen.size_px.max(), 1)).astype(int)
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / HEATMAP_FILES[0], "".join(["x_px,y_px,dwell_ms,density\n", *lines]).encode())
        write_whole(folder / HEATMAP_FILES[1], cv2.imencode(".png", colour(self.density, *size))[1].tobytes())
