"""Where the gaze dwelt."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from app.analysis.viewings import Viewing, by_participant
from models.geometry import Array, Image

CELLS_ALONG = 96
SMOOTHING_DEG = 1.0
MAX_SIDE_PX = 7680
MAX_OPACITY = 0.75


def count_dwell(size_px: Array, points_px: Array, lasting_ms: Array) -> Array:
    """Time in each cell (rows, columns). Points outside, or missing, count nowhere."""
    cells = np.maximum(np.round(size_px * CELLS_ALONG / size_px.max()), 1).astype(int)
    inside = ((points_px >= 0) & (points_px < size_px)).all(axis=1)
    columns, rows = np.minimum((points_px[inside] * cells / size_px).astype(int), cells - 1).T
    return np.bincount(rows * cells[0] + columns, lasting_ms[inside], cells.prod()).astype(float).reshape(cells[::-1])


def smooth(dwell_ms: Array, size_px: Array, pixels_per_degree: Array) -> Array:
    """The time in each cell after a Gaussian blur."""
    across, down = np.minimum(SMOOTHING_DEG * pixels_per_degree * dwell_ms.shape[::-1] / size_px, CELLS_ALONG)
    return cv2.GaussianBlur(dwell_ms, (0, 0), across, sigmaY=down, borderType=cv2.BORDER_REFLECT)


def colour(density: Array, width_px: int, height_px: int) -> Image:
    """BGR in Inferno, which is perceptually uniform, from nothing to the peak."""
    return cv2.applyColorMap(_levels(density, width_px, height_px), cv2.COLORMAP_INFERNO)


def _levels(density: Array, width_px: int, height_px: int) -> Image:
    enlarged = cv2.resize(density.astype(np.float32), (width_px, height_px), interpolation=cv2.INTER_CUBIC)
    return cv2.convertScaleAbs(enlarged.clip(0), alpha=255 / (density.max() or 1))


def _shares(values: Array) -> Array:
    return values / (values.sum() or 1)


@dataclass(frozen=True)
class Heatmap:
    size_px: Array
    dwell_ms: Array
    density: Array
    """It sums to 1, or to 0 if nobody looked."""

    @classmethod
    def of(cls, viewings: Iterable[Viewing], size_px: Array) -> "Heatmap":
        """Dwell adds up. In the density every participant counts equally, however long they looked."""
        dwell_ms = count_dwell(size_px, np.empty((0, 2)), np.empty(0))
        density = np.zeros_like(dwell_ms)
        for own in by_participant(viewings).values():
            blurred = np.zeros_like(dwell_ms)
            for viewing in own:
                dwell_ms += (counted := count_dwell(size_px, viewing.points_px, viewing.lasting_ms))
                blurred += smooth(counted, size_px, viewing.pixels_per_degree)
            density += _shares(blurred)
        return cls(size_px, dwell_ms, _shares(density))

    def table(self) -> bytes:
        rows, columns = np.indices(self.dwell_ms.shape).reshape(2, -1)
        centres_px = (np.column_stack([columns, rows]) + 0.5) * self.size_px / self.dwell_ms.shape[::-1]
        cells = np.column_stack([centres_px, self.dwell_ms.ravel(), self.density.ravel()]).tolist()
        lines = (f"{x:.1f},{y:.1f},{dwell:.2f},{density:.9f}\n" for x, y, dwell, density in cells)
        return "".join(["x_px,y_px,dwell_ms,density\n", *lines]).encode()

    def png(self) -> bytes:
        size = np.ceil(self.size_px * min(MAX_SIDE_PX / self.size_px.max(), 1)).astype(int)
        return cv2.imencode(".png", colour(self.density, *size))[1].tobytes()

    def over(self, picture: Image) -> Image:
        """The BGR `picture`, left clear where nobody looked."""
        levels = _levels(self.density, *picture.shape[1::-1])
        opacity = (MAX_OPACITY * np.minimum(np.arange(256) / 64, 1)).astype(np.float32)[levels]
        return cv2.blendLinear(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), picture, opacity, 1 - opacity)
