"""Where targets are shown, in shares of the screen's width and height."""

import numpy as np

_LEFT, _MIDDLE, _RIGHT = 0.06, 0.5, 0.94
_TOP, _BOTTOM = 0.08, 0.92

CALIBRATION_TARGETS = np.array(
    [
        (_MIDDLE, _MIDDLE),
        (_LEFT, _TOP),
        (_RIGHT, _MIDDLE),
        (_MIDDLE, _BOTTOM),
        (_LEFT, _MIDDLE),
        (_RIGHT, _TOP),
        (_LEFT, _BOTTOM),
        (_MIDDLE, _TOP),
        (_RIGHT, _BOTTOM),
    ]
)
"""Every step is sideways, which webcams see best, and slow drift in posture is not mistaken for a row's height."""

VALIDATION_TARGETS = np.array([(0.25, 0.27), (0.78, 0.72), (0.22, 0.75), (0.75, 0.25), (0.42, 0.62)])
