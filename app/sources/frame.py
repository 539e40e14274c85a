"""A frame, and what is known of the camera that took it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from calibration.screen import Screen
from models.geometry import Image, image_size

Clock = Literal["capture", "video", "nominal"]
"""What frames are timed by: `clock.now_ms` as each is captured, a video's own timestamps, or a made-up steady rate."""
NOMINAL_INTERVAL_MS = 1000 / 30
"""The time from frame to frame, where none can be measured."""


class Frame(NamedTuple):
    """One picture from a source."""

    number: int
    """Counted at the source, so dropped frames leave numbers out."""
    time_ms: float
    image: Image
    """BGR, not mirrored."""
    still: bool = False
    """Whether it is unrelated to the frame before."""
    unreadable: bool = False
    """Such a frame keeps its number and its time. Its picture is black, so that no gaze can be read from it."""
    click: tuple[float, float] | None = None
    """Where a simulated person has just clicked, in shares of the screen."""

    def as_unreadable(self) -> Frame:
        """A frame that stands in for a damaged one of this number, time and size."""
        return self._replace(image=np.zeros(self.image.shape, np.uint8), unreadable=True)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return image_size(self.image)


@dataclass(frozen=True)
class CameraInfo:
    """What profiles and recordings note of where their frames came from."""

    name: str = ""
    """A file has none."""
    clock: Clock = "capture"
    simulated_screen: Screen | None = None
    """The screen that a simulated person looks at. It is None for a real person."""

    @property
    def is_live(self) -> bool:
        """Whether frames are happening now, and so cannot be waited for or read again."""
        return self.clock == "capture"

    @property
    def is_simulated(self) -> bool:
        return self.simulated_screen is not None
