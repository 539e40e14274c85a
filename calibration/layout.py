"""Where targets are shown, in shares of the screen's width and height."""

import numpy as np

_COLUMNS, _ROWS = np.linspace(0.06, 0.94, 5), np.linspace(0.08, 0.92, 5)
_NINE = [(2, 2), (0, 0), (4, 2), (2, 4), (0, 2), (4, 0), (0, 4), (2, 0), (4, 4)]
_THIRTEEN = [*_NINE, (1, 1), (3, 3), (1, 3), (3, 1)]
_REST = [(0, 3), (3, 0), (1, 4), (4, 1), (1, 2), (3, 4), (0, 1), (2, 3), (4, 3), (1, 0), (3, 2), (2, 1)]

LAYOUTS = {
    len(cells): np.array([(_COLUMNS[column], _ROWS[row]) for column, row in cells]).round(2)
    for cells in (_NINE, _THIRTEEN, _THIRTEEN + _REST)
}
"""Every step is sideways, which webcams see best, and slow drift in posture is not mistaken for a row's height."""

CALIBRATION_TARGETS = LAYOUTS[9]
CENTRE = CALIBRATION_TARGETS[0]
VALIDATION_TARGETS = np.array([(0.17, 0.2), (0.83, 0.8), (0.19, 0.8), (0.81, 0.19), (0.4, 0.61)])
"""Between the targets of every layout."""
