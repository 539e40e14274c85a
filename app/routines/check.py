"""What a check is: a short routine that the user runs on the calibration in use. docs/extending.md adds one."""

from collections.abc import Callable
from typing import NamedTuple

from app.routines.routine import Context, Routine
from calibration.fitted import Calibration
from calibration.learning.look import KnownLook
from calibration.validation.result import Validation


class Findings(NamedTuple):
    """The outcome of a check."""

    looks: list[KnownLook]
    """The session learns from these, and takes their face to be the participant's, since it followed the targets."""
    validation: Validation | None = None
    """It is shown to the user."""


class Check(NamedTuple):
    """A routine with a button on the Record page. It may also be run while recording."""

    title: str
    key: str
    """The letter that starts it."""
    description: str
    run: Callable[[Context, Calibration], Routine[Findings]]
