"""What a client may ask of a live session."""

import threading
from dataclasses import dataclass, field
from typing import NamedTuple


class Marker(NamedTuple):
    """A client's note of something that has just happened."""

    time_ms: float
    label: str


@dataclass(frozen=True)
class CalibrationRequest:
    """A calibration at the client's own targets and times."""

    targets: tuple[tuple[float, float], ...]
    """In shares of the screen."""
    delay_ms: float
    """For the eyes to reach each target."""
    hold_ms: float
    drawn_by_us: bool
    withdrawn: threading.Event = field(default_factory=threading.Event)
    """Set once the client stops it or disconnects, after which nobody may be showing its targets."""


Request = Marker | CalibrationRequest
