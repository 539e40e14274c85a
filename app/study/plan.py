"""What to record, and over what. Importing this loads nothing slow."""

from pathlib import Path
from typing import Literal, NamedTuple

from app.study.run import Run


class Plan(NamedTuple):
    """The choices that are made before a recording starts."""

    parent: Path
    """The recording gets a new folder in this one."""
    over: Literal["window", "trials", "script"] = "window"
    """A plain recording is over the "window". The other two are a participant's."""
    seconds: float | None = None
    """With None, it goes on until it is stopped."""
    participant: str = ""
    run: Run | None = None
    """A study's trials, or the one that a plain recording is over. Whoever shows them logs them, and then stops it."""
    checks_between: bool = True
    """Whether to ask for a quick check before a stimulus, when the head has moved or the accuracy has fallen."""
    learns_from_clicks: bool = False
    """Whether the participant's clicks on the desktop count as known looks."""
    keeps_eye_data: bool = False
    """Whether to keep pictures of the eyes, so that the recording can be processed again."""

    @property
    def is_study(self) -> bool:
        """Whether it is a participant's recording."""
        return self.over != "window"

    @property
    def ends_with_validation(self) -> bool:
        """A script's does not, since the screen is the script's."""
        return self.over == "trials"
