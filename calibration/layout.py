"""Where targets are shown, in shares of the screen's width and height.

Calibration targets lie on a five-by-five grid. In their order every step has a sideways part, which webcams see best,
and the rows are mixed, so that a slow drift in posture is not mistaken for a row's height.
"""

import numpy as np

from models.geometry import Array

_COLUMNS = np.linspace(0.06, 0.94, 5)
_ROWS = np.linspace(0.08, 0.92, 5)

# Each target's column and row.
_NINE = [(2, 2), (0, 0), (4, 2), (2, 4), (0, 2), (4, 0), (0, 4), (2, 0), (4, 4)]
_FOUR_MORE = [(1, 1), (3, 3), (1, 3), (3, 1)]
_TWELVE_MORE = [(0, 3), (3, 0), (1, 4), (4, 1), (1, 2), (3, 4), (0, 1), (2, 3), (4, 3), (1, 0), (3, 2), (2, 1)]


def _places(cells: list[tuple[int, int]]) -> Array:
    return np.array([(_COLUMNS[column], _ROWS[row]) for column, row in cells]).round(2)


LAYOUTS = {
    9: _places(_NINE),
    13: _places(_NINE + _FOUR_MORE),
    25: _places(_NINE + _FOUR_MORE + _TWELVE_MORE),
}
"""The targets (n, 2) of each calibration, in the order shown."""

CALIBRATION_TARGETS = LAYOUTS[9]
CENTRE = np.array([0.5, 0.5])
VALIDATION_TARGETS = np.array([(0.17, 0.2), (0.83, 0.8), (0.19, 0.8), (0.81, 0.19), (0.4, 0.61)])
"""These lie between the targets of every layout."""
