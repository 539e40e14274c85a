"""What to record, and over what. Importing this loads nothing slow."""

from pathlib import Path
from typing import Literal, NamedTuple


class Plan(NamedTuple):
    """The choices that are made before a recording starts."""

    parent: Path
    """The recording gets a new folder in this one."""
    over: Literal["window", "desktop", "images"] = "window"
    seconds: float | None = None
    """For each image, or else for the whole recording. With None, a key ends it."""
    participant: str = ""
    images: Path = Path()
    """The folder of images, when the recording is over them."""
    shuffled: bool = False
    screenshots: bool = False
    """Whether to keep pictures of the desktop."""

    @property
    def is_study(self) -> bool:
        """Whether it is a participant's recording, which ends with a second validation."""
        return self.over != "window"
