"""What a client may ask of a live session."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

Fields = dict[str, object]
"""The attributes of a line to a client, in their order."""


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


@dataclass(frozen=True, kw_only=True)
class Order:
    """A request whose client waits until it has taken effect."""

    outcome: Future[Fields] = field(default_factory=Future)
    """What to acknowledge it with, or the `UserError` that says why it was refused."""


@dataclass(frozen=True)
class RecordingStart(Order):
    """Record one participant into the study."""

    participant: str
    """If it is empty, they get the study's next free code."""
    is_same_person: bool
    """Whether a name that the study already has is meant."""
    client_gone: threading.Event
    """Once it is set, nobody would ever end the recording or its trial."""


@dataclass(frozen=True)
class RecordingStop(Order):
    """End the recording, and save it."""


@dataclass(frozen=True)
class TrialChange(Order):
    """End the trial that is under way and, unless `name` is empty, begin another."""

    time_ms: float
    name: str
    condition: str


@dataclass(frozen=True)
class LookReport(Order):
    """The person was looking at a place, in shares of the screen, between two times."""

    place: tuple[float, float]
    from_ms: float
    until_ms: float


Request = Marker | CalibrationRequest | Order
