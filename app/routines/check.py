"""What a check is: a short routine that the user runs on the calibration in use. docs/extending.md adds one."""

import math
from collections.abc import Callable
from typing import NamedTuple

from app.routines.routine import Context, Routine
from calibration.fitted import Calibration
from calibration.sample import CalibrationSample
from calibration.validation.result import Validation
from models.geometry import Array


class Drift(NamedTuple):
    """The outcome of a check that found a shift. The session adds it to every later point."""

    shift_px: Array
    """(2,), on top of any earlier correction."""
    last_sample: CalibrationSample
    """Its face is taken to be the participant's, since they followed the target."""

    @property
    def length_px(self) -> float:
        return math.hypot(*self.shift_px)


class Check(NamedTuple):
    """A routine with a button on the Record page. It may also be run while recording."""

    title: str
    key: str
    """The letter that starts it."""
    description: str
    run: Callable[[Context, Calibration], Routine[Drift | Validation]]
    """A `Validation` is shown to the user, and changes nothing."""
