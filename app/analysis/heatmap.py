"""Where the gaze dwelt: time counted in a grid of cells, smoothed, and coloured."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from app.analysis.pictures import encode_png
from app.analysis.viewings import Viewing, by_participant
from app.storage.table_writer import Table
from models.geometry import Array, Image

CELLS_ALONG_LONGER_SIDE = 96
SMOOTHING_DEG = 1.0
"""The standard deviation of the Gaussian that smooths a heatmap."""
FULL_WEIGHT_FROM_SHARE = 0.5
FULL_WEIGHT_FROM_MS = 500.0
"""Everyone whose gaze was on the stimulus for that share of the time, and this long, has the same weight."""
COLUMN_DECIMALS = {"x_px": 1, "y_px": 1, "dwell_ms": 2, "density": 9}
"""The columns of a heatmap's table, and the decimals of each."""

COLOUR_MAP = cv2.COLORMAP_INFERNO
"""It is perceptually uniform, so equal steps of density look equal."""
PEAK_LEVEL = 255
"""In a picture, the density runs from level 0 to this."""
MAX_OPACITY = 0.75
OPAQUE_FROM_LEVEL = 64
"""Over a stimulus, the colour fades in from clear at level 0 to `MAX_OPACITY` at this level."""
MAX_PICTURE_SIDE_PX = 7680
"""The width of an 8K screen. The picture of anything larger is scaled down."""


@dataclass(frozen=True)
class Heatmap:
    """How long the gaze lay in each cell of a grid that covers a screen or a stimulus."""

    size_px: Array
    """(2,): the width and height of what the grid covers."""
    dwell_ms: Array
    """(rows, columns): unsmoothed, and summed over everyone."""
    density: Array
    """(rows, columns): smoothed. It sums to 1, or to 0 if nobody looked."""

    @classmethod
    def of(cls, viewings: Iterable[Viewing], size_px: Array) -> Heatmap:
        """The heatmap of viewings of one stimulus. In the density, all who gave enough gaze count equally."""
        dwell_ms = np.zeros(_grid_shape(size_px))
        density = np.zeros_like(dwell_ms)
        for own_viewings in by_participant(viewings).values():
            own_smoothed_ms = np.zeros_like(dwell_ms)
            for viewing in own_viewings:
                counted_ms = count_dwell(size_px, viewing.samples.points_px, viewing.samples.duration_ms)
                dwell_ms += counted_ms
                own_smoothed_ms += smooth(counted_ms, size_px, viewing.pixels_per_degree)
            shown_ms = sum(viewing.length_ms for viewing in own_viewings)
            density += _weight(own_smoothed_ms.sum(), shown_ms) * _shares(own_smoothed_ms)
        return cls(size_px, dwell_ms, _shares(density))

    def encode_csv(self) -> bytes:
        """A table with a line for each cell, row by row: its centre, its dwell and its density."""
        rows, columns = self.dwell_ms.shape
        width_px, height_px = self.size_px
        row, column = np.indices((rows, columns))
        x_px = (column + 0.5) * width_px / columns
        y_px = (row + 0.5) * height_px / rows
        cells = np.column_stack([x_px.ravel(), y_px.ravel(), self.dwell_ms.ravel(), self.density.ravel()])
        return Table(list(COLUMN_DECIMALS), cells.tolist(), list(COLUMN_DECIMALS.values())).encode()

    def encode_png(self) -> bytes:
        """A picture of the density alone, at the size of what the grid covers."""
        scale = min(MAX_PICTURE_SIDE_PX / self.size_px.max(), 1)
        width_px, height_px = np.ceil(self.size_px * scale).astype(int)
        return encode_png(colour(self.density, width_px, height_px))

    def over(self, picture: Image) -> Image:
        """The BGR `picture` with the density laid over it. It stays clear where nobody looked."""
        height_px, width_px = picture.shape[:2]
        levels = _levels(self.density, width_px, height_px)
        opacity_by_level = MAX_OPACITY * np.minimum(np.arange(PEAK_LEVEL + 1) / OPAQUE_FROM_LEVEL, 1)
        opacity = cv2.LUT(levels, opacity_by_level.astype(np.float32))
        return cv2.blendLinear(cv2.applyColorMap(levels, COLOUR_MAP), picture, opacity, 1 - opacity)


def count_dwell(size_px: Array, points_px: Array, duration_ms: Array) -> Array:
    """The time in each cell (rows, columns) of a grid over `size_px`, from points (n, 2) and their durations (n,).

    A point that is outside the grid, or NaN, counts nowhere.
    """
    rows, columns = _grid_shape(size_px)
    is_inside = ((points_px >= 0) & (points_px < size_px)).all(axis=1)
    column, row = (points_px[is_inside] * (columns, rows) / size_px).astype(int).T
    # Rounding can put a point that is just inside the far edge one cell beyond it.
    cell = np.ravel_multi_index((row, column), (rows, columns), mode="clip")
    dwell_ms = np.bincount(cell, weights=duration_ms[is_inside], minlength=rows * columns)
    return dwell_ms.astype(float).reshape(rows, columns)


def smooth(dwell_ms: Array, size_px: Array, pixels_per_degree: Array) -> Array:
    """The time in each cell (rows, columns) after a Gaussian blur of `SMOOTHING_DEG`. None is lost over the edges."""
    rows, columns = dwell_ms.shape
    sigma_cells = SMOOTHING_DEG * pixels_per_degree * (columns, rows) / size_px
    sigma_across, sigma_down = np.minimum(sigma_cells, CELLS_ALONG_LONGER_SIDE)  # No wider than the grid.
    return cv2.GaussianBlur(dwell_ms, (0, 0), sigma_across, sigmaY=sigma_down, borderType=cv2.BORDER_REFLECT)


def colour(density: Array, width_px: int, height_px: int) -> Image:
    """A BGR picture of a density (rows, columns), from black for nothing to yellow at its peak."""
    return cv2.applyColorMap(_levels(density, width_px, height_px), COLOUR_MAP)


def _weight(looked_ms: float, shown_ms: float) -> float:
    """Short of enough gaze it falls with the square, so that a stray sample weighs next to nothing."""
    enough_ms = max(FULL_WEIGHT_FROM_SHARE * shown_ms, FULL_WEIGHT_FROM_MS)
    return min(looked_ms / enough_ms, 1.0) ** 2


def _grid_shape(size_px: Array) -> tuple[int, int]:
    """The rows and columns that make the cells most nearly square."""
    columns, rows = np.round(size_px * CELLS_ALONG_LONGER_SIDE / size_px.max())
    return max(int(rows), 1), max(int(columns), 1)


def _levels(density: Array, width_px: int, height_px: int) -> Image:
    enlarged = cv2.resize(density.astype(np.float32), (width_px, height_px), interpolation=cv2.INTER_CUBIC)
    np.maximum(enlarged, 0, out=enlarged)  # Cubic enlargement can dip below 0.
    peak = density.max() or 1
    return cv2.convertScaleAbs(enlarged, alpha=PEAK_LEVEL / peak)


def _shares(values: Array) -> Array:
    """Scaled to sum to 1, unless they are all 0."""
    return values / (values.sum() or 1)
