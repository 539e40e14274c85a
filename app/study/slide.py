"""What the window needs in order to draw a study's images. Importing this loads nothing slow."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

BACKDROP = "#8c8f94"
"""Behind targets and images. Mid grey lights the face and keeps the pupils as they are in ordinary use."""

Share = tuple[float, float]
"""A point, in shares of the screen's width and height."""
CROSS_PLACE: Share = (0.5, 0.5)


class Place(NamedTuple):
    """A rectangle, in shares of the screen's width and height."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Slide:
    """An image, or the fixation cross before it. Whoever draws it tells the session when."""

    picture: Path
    place: Place
    is_cross: bool
