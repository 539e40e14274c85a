"""Where targets are shown, in shares of the screen's width and height.

Calibration targets lie on a five-by-five grid. The dot glides from each to the next, so every step is short enough for
the eyes to follow. It crosses each quarter of the screen, since the nine themselves say least about those. Of the paths
that do, this one's height is least tied to time, so that a slow drift in posture is least mistaken for a row's height.
"""

import numpy as np

from models.geometry import Array

_COLUMNS = np.linspace(0.06, 0.94, 5)
_ROWS = np.linspace(0.08, 0.92, 5)

# Each target's column and row.
_NINE = [(0, 0), (2, 0), (0, 2), (0, 4), (2, 2), (4, 0), (4, 2), (2, 4), (4, 4)]
_NINE_FROM_CENTRE = [(2, 2), (0, 0), (2, 0), (0, 2), (0, 4), (2, 4), (4, 4), (4, 2), (4, 0)]
_FOUR_MORE = [(3, 3), (3, 1), (1, 1), (1, 3)]
_TWELVE_MORE = [(0, 1), (0, 3), (1, 4), (3, 4), (4, 3), (4, 1), (3, 0), (1, 0), (1, 2), (2, 3), (3, 2), (2, 1)]


def _places(cells: list[tuple[int, int]]) -> Array:
    return np.array([(_COLUMNS[column], _ROWS[row]) for column, row in cells]).round(2)


LAYOUTS = {
    9: _places(_NINE),
    13: _places(_NINE + _FOUR_MORE),
    25: _places(_NINE + _FOUR_MORE + _TWELVE_MORE),
}
"""The targets (n, 2) of each calibration, in the order shown."""

CALIBRATION_TARGETS = _places(_NINE_FROM_CENTRE)
"""The same nine for a dot that does not glide, such as a client's. It goes up and down twice."""
CENTRE = np.array([0.5, 0.5])
VALIDATION_TARGETS = np.array([(0.17, 0.2), (0.83, 0.8), (0.19, 0.8), (0.81, 0.19), (0.4, 0.61)])
QUICK_CHECK_TARGETS = np.array([(0.53, 0.45), (0.1, 0.13), (0.9, 0.87), (0.1, 0.87), (0.9, 0.13)])
CLOSING_TARGETS = np.array([(0.2, 0.38), (0.8, 0.62), (0.37, 0.85), (0.66, 0.17), (0.6, 0.4)])
"""For a validation after a recording. Whatever is shown is learned from, so no two of these lists share a place."""
