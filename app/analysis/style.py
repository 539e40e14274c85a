"""How gaze is drawn over a stimulus. Importing this loads nothing slow."""

from enum import StrEnum
from typing import NamedTuple

USUAL_OPACITY = 0.7
MAX_SCANPATHS = 12
"""More in one picture would hide it and each other, so only the first viewings have one."""


class Overlay(StrEnum):
    """What is drawn, as `--show` takes it."""

    HEATMAP = "heatmap"
    SCANPATH = "scanpath"
    GAZE = "gaze"


class Style(NamedTuple):
    """The choices that hold for every moment of a replay."""

    overlay: Overlay = Overlay.HEATMAP
    window_ms: float = 0.0
    """How far back from a moment its heatmap or scanpath reaches. With 0, that is to the onset."""
    opacity: float = USUAL_OPACITY
    """Of a heatmap, from 0 to 1."""

    def window_start_ms(self, time_ms: float) -> float:
        """The time of the earliest gaze that a moment shows."""
        return max(time_ms - self.window_ms, 0.0) if self.window_ms else 0.0

    def describe_limit(self, viewings: int) -> str:
        """What to say of a picture of this many viewings if it leaves some of them out. It is empty otherwise."""
        is_limited = self.overlay is Overlay.SCANPATH and viewings > MAX_SCANPATHS
        return f"first {MAX_SCANPATHS} scanpaths" if is_limited else ""
