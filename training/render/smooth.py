"""The soft edges, hills and noise from which faces are shaped and painted."""

import cv2
import numpy as np

from models.geometry import Array
from training.render.compiler import inlined


@inlined
def clamp(value: float, lowest: float, highest: float) -> float:
    """The nearest number to `value` from `lowest` to `highest`."""
    return min(max(value, lowest), highest)


@inlined
def ramp(value: float, start: float, end: float) -> float:
    """A smooth step from 0 at `start` to 1 at `end`. It falls with `value` if `end` is the smaller."""
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@inlined
def bump(value: float, centre: float, half_width: float) -> float:
    """A smooth hill that is 1 at `centre`, and 0 from `half_width` away."""
    return ramp(abs(value - centre), half_width, 0.0)


def soft_mask(inside: Array, edge_width: float) -> Array:
    """1 where `inside` is well above zero and 0 where it is well below, with a straight slope between."""
    return np.clip(inside / edge_width + 0.5, 0, 1)


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], blotch_cells: int) -> Array:
    """Gaussian noise (rows, columns) with a spread of about one, in blotches of about `blotch_cells` across."""
    rows, columns = shape
    coarse = rng.standard_normal((rows // blotch_cells + 2, columns // blotch_cells + 2), np.float32)
    return cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_CUBIC)
