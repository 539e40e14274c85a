"""What a participant is shown."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from app.storage.event_log import LoggedEvent
from app.study.images import is_tall_shape
from calibration.screen import Screen
from models.geometry import Array

HASH_LENGTH = 16
"""The hexadecimal digits of an image's SHA-256 that name its copy."""


@dataclass(frozen=True)
class Stimulus:
    """An image at its own upright size or, with no file, the bare screen or a script's trial on it."""

    name: str
    width_px: int
    height_px: int
    file: str = ""
    """The name of its copy in a recording. It follows from the content, so two images of one name are not mixed up."""
    picture: Path | None = field(default=None, compare=False)
    """Where a copy is now."""

    @property
    def size_px(self) -> Array:
        return np.array([self.width_px, self.height_px], float)

    @property
    def is_tall(self) -> bool:
        """Whether it has the shape of a web page, and so is seen a screenful at a time."""
        return is_tall_shape(self.width_px, self.height_px)

    def onset(self, time_ms: float, screen: Screen, at_full_width: bool = False) -> LoggedEvent:
        """The event of its appearing: as large as fits and in the middle, or at full width and from its top."""
        scale_across, scale_down = screen.size_px / self.size_px
        scale = scale_across if at_full_width else min(scale_across, scale_down)
        shown_px = (self.size_px * scale).round().clip(min=1)
        left_px, top_px = ((screen.size_px - shown_px) // 2).clip(min=0)
        width_px, height_px = shown_px
        return LoggedEvent(
            time_ms,
            "stimulus",
            x_px=left_px,
            y_px=top_px,
            width_px=width_px,
            height_px=height_px,
            image_width_px=self.width_px,
            image_height_px=self.height_px,
            file=self.file,
            label=self.name,
        )


def bare_screen(screen: Screen) -> Stimulus:
    """The stimulus of a recording that showed no images."""
    return Stimulus(f"Screen {screen.resolution}", screen.width_px, screen.height_px)
