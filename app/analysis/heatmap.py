"""Where the gaze dwelt: time counted in a grid of cells, smoothed, and coloured."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.analysis.pictures import WHOLE, Box, encode_png, enlarge_part, scaled_px
from app.analysis.style import USUAL_OPACITY
from app.analysis.viewings import Viewing, by_participant
from app.storage.table_writer import Table
from app.study.images import is_tall_shape
from models.geometry import Array, Image

CELLS_ALONG_LONGER_SIDE = 96
"""A tall page has this many across, since it is seen a screenful at a time."""
MAX_ROWS = 2048
SMOOTHING_DEG = 1.0
"""The standard deviation of the Gaussian that smooths a heatmap."""
FULL_WEIGHT_FROM_SHARE = 0.5
FULL_WEIGHT_FROM_MS = 500.0
"""Everyone whose gaze was on the stimulus for that share of the time, and this long, has the same weight."""
COLUMN_DECIMALS = {"x_px": 1, "y_px": 1, "dwell_ms": 2, "density": 9}
"""The columns of a heatmap's table, and the decimals of each."""

PEAK_LEVEL = 255
"""In a picture, the density runs from level 0 to this."""
OVERLAY_COLOURS = 40, 232
"""The part of the Turbo colour map that is laid over pictures: blue to red, with nothing near black or white."""
OPAQUE_FROM_LEVEL = 48
"""Over a picture, the colour fades in from clear at level 0 to its full opacity at this level."""
FINE_STEPS = 4
COARSE_STEP_PX = 3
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
    peak: float | None = None
    """The density that has the last colour, if that is not its own highest."""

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
        """A picture of the density alone, from black to yellow, at the size of what the grid covers."""
        return encode_png(colour(self.density, *self._picture_size_px))

    def encode_transparent_png(self) -> bytes:
        """The `layer` at the size of what the grid covers, to lay over a picture in another program."""
        return encode_png(self.layer(*self._picture_size_px))

    def layer(self, width_px: int, height_px: int, opacity: float = USUAL_OPACITY) -> Image:
        """The density in BGRA. It is clear where nobody looked."""
        levels = _levels(self.density, width_px, height_px, WHOLE, self.peak)
        return np.dstack([cv2.applyColorMap(levels, colour_scale()[0, :, None]), _alphas(levels, opacity)])

    def over(self, picture: Image, opacity: float = USUAL_OPACITY, part: Box | None = None) -> Image:
        """A BGR `picture` with the density laid over it. It may show only a `part` of what the grid covers."""
        height_px, width_px = picture.shape[:2]
        part = part or Box(0, 0, *self.size_px)
        # The colours change smoothly, so they are looked up at a smaller size and then enlarged.
        coarse_px = math.ceil(width_px / COARSE_STEP_PX), math.ceil(height_px / COARSE_STEP_PX)
        levels = _levels(self.density, *coarse_px, part.in_shares_of(self.size_px), self.peak)
        alphas = cv2.cvtColor(_alphas(levels, opacity), cv2.COLOR_GRAY2BGR)
        colours = cv2.multiply(cv2.applyColorMap(levels, colour_scale()[0, :, None]), alphas, scale=1 / 255)
        blended = cv2.resize(cv2.bitwise_not(alphas), (width_px, height_px))
        cv2.multiply(blended, picture, dst=blended, scale=1 / 255)
        return cv2.add(blended, cv2.resize(colours, (width_px, height_px)), dst=blended)

    @property
    def _picture_size_px(self) -> tuple[int, int]:
        return scaled_px(self.size_px, min(MAX_PICTURE_SIDE_PX / self.size_px.max(), 1))


def on_one_scale(heatmaps: Sequence[Heatmap]) -> list[Heatmap]:
    """Heatmaps of one stimulus, coloured so that they can be compared."""
    peak = max(float(heatmap.density.max()) for heatmap in heatmaps)
    return [replace(heatmap, peak=peak) for heatmap in heatmaps]


def count_dwell(size_px: Array, points_px: Array, duration_ms: Array) -> Array:
    """The time in each cell (rows, columns) of a grid over `size_px`, from points (n, 2) and their durations (n,).

    A point that is outside the grid, or NaN, counts nowhere.
    """
    rows, columns = _grid_shape(size_px)
    x_px, y_px = points_px.T
    is_inside = (x_px >= 0) & (x_px < size_px[0]) & (y_px >= 0) & (y_px < size_px[1])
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
    """A BGR picture of a density (rows, columns), in which equal steps of density look equal."""
    return cv2.applyColorMap(_levels(density, width_px, height_px), cv2.COLORMAP_INFERNO)


def colour_scale() -> Image:
    """The BGR colour (1, 256, 3) that each level has over a picture."""
    steps = np.linspace(*OVERLAY_COLOURS, PEAK_LEVEL + 1).astype(np.uint8)
    return cv2.applyColorMap(steps[None], cv2.COLORMAP_TURBO)


def _weight(looked_ms: float, shown_ms: float) -> float:
    """Short of enough gaze it falls with the square, so that a stray sample weighs next to nothing."""
    enough_ms = max(FULL_WEIGHT_FROM_SHARE * shown_ms, FULL_WEIGHT_FROM_MS)
    return min(looked_ms / enough_ms, 1.0) ** 2


def _grid_shape(size_px: Array) -> tuple[int, int]:
    """The rows and columns that make the cells most nearly square."""
    width_px, height_px = size_px.tolist()
    cell_px = max(width_px, height_px) / CELLS_ALONG_LONGER_SIDE
    if is_tall_shape(width_px, height_px):
        cell_px = max(width_px / CELLS_ALONG_LONGER_SIDE, height_px / MAX_ROWS)
    return max(round(height_px / cell_px), 1), max(round(width_px / cell_px), 1)


def _levels(density: Array, width_px: int, height_px: int, part: Box = WHOLE, peak: float | None = None) -> Image:
    """The density enlarged to a picture of a `part` of the grid, which is in shares of its width and height."""
    rows, columns = density.shape
    levels = (density * (PEAK_LEVEL / (peak or density.max() or 1))).astype(np.float32)
    # Only the first, small enlargement is cubic. That is enough to hide the cells, and far quicker.
    finer = cv2.resize(levels, (FINE_STEPS * columns, FINE_STEPS * rows), interpolation=cv2.INTER_CUBIC)
    return enlarge_part(finer.clip(0, PEAK_LEVEL).round().astype(np.uint8), part, (width_px, height_px))


def _alphas(levels: Image, opacity: float) -> Image:
    fading_in = np.minimum(np.arange(PEAK_LEVEL + 1) / OPAQUE_FROM_LEVEL, 1)
    return cv2.LUT(levels, (255 * opacity * fading_in).round().astype(np.uint8))


def _shares(values: Array) -> Array:
    """Scaled to sum to 1, unless they are all 0."""
    return values / (values.sum() or 1)
