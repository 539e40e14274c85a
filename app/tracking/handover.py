"""Eases the point from one fit to the next, so that learning never makes it jump."""

import numpy as np

from calibration.mapping.mapper import GazeMapper
from models.geometry import Array

HANDOVER_MS = 600.0


def share_left(elapsed_ms: Array | float) -> Array:
    """How much of the difference between two fits is still added, this long after the change."""
    return np.clip(1 - elapsed_ms / HANDOVER_MS, 0, 1)


class Handover:
    """Follows the fit that one stream of frames is mapped by."""

    def __init__(self) -> None:
        self._mapper: GazeMapper | None = None
        self._changed_ms = -np.inf
        self._last_ms = -np.inf
        self._difference_px: Array = np.zeros(2)

    def offset_px(self, time_ms: float, mapper: GazeMapper, traits: Array) -> Array:
        """What to add (2,) to the point that `mapper` gives for a frame with these traits."""
        is_following_on = time_ms - self._last_ms < HANDOVER_MS
        if self._mapper and mapper is not self._mapper and is_following_on:
            (between_fits_px,) = self._mapper.map_traits(traits[None]) - mapper.map_traits(traits[None])
            self._difference_px = between_fits_px + self._left_px(time_ms)
            self._changed_ms = time_ms
        self._mapper = mapper
        self._last_ms = time_ms
        return self._left_px(time_ms)

    def _left_px(self, time_ms: float) -> Array:
        return self._difference_px * share_left(time_ms - self._changed_ms)
