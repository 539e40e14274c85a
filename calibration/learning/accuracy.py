"""The accuracy as it is now, from the errors that known looks had before they were learned from."""

from collections import deque
from collections.abc import Collection
from statistics import median

import numpy as np

from calibration.validation.quality import GazeError

RECENT_LOOKS = 11
MIN_LOOKS = 3
"""One or two might be clicks that were made without looking."""


class RunningAccuracy:
    """The median error of the latest looks, allowing for the share of their kind that are strays.

    It does not go by which looks are believed. A tracker that had gone wrong would disbelieve them all, and keep its
    good figure.
    """

    def __init__(self) -> None:
        self._errors: deque[tuple[GazeError, float]] = deque(maxlen=RECENT_LOOKS)

    def add(self, error: GazeError, stray_share: float) -> None:
        """Count one more look, of a kind that is wrong this often."""
        self._errors.append((error, stray_share))

    def restart(self) -> None:
        """Forget the looks so far."""
        self._errors.clear()

    @property
    def error(self) -> GazeError | None:
        """None until there are enough looks."""
        if len(self._errors) < MIN_LOOKS:
            return None
        errors, stray_shares = zip(*self._errors, strict=True)
        # The strays have the largest errors, so the middle of the real looks lies below the middle of all.
        middle = (1 - np.mean(stray_shares)) / 2
        return GazeError._make(np.quantile(errors, middle, axis=0).tolist())


def median_of(errors: Collection[GazeError]) -> GazeError:
    """The median in each unit."""
    return GazeError(px=median(each.px for each in errors), deg=median(each.deg for each in errors))
