"""What a live session, or the engine round it, tells whoever is watching. Importing this loads nothing slow."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.live.state import SessionState
from app.study.plan import Plan
from models.devices import Device

if TYPE_CHECKING:
    from app.analysis.summary import RecordingSummary
    from app.tracking.sample import FrameResult
    from calibration.profile import Profile
    from calibration.validation.quality import GazeError
    from calibration.validation.result import Validation


@dataclass(frozen=True)
class StateChanged:
    """The session's new state. It comes before the events that tell how the session got there."""

    state: SessionState


@dataclass(frozen=True)
class FrameTracked:
    """Sent for every frame."""

    result: FrameResult
    advice: str
    is_ready: bool
    """Whether the advice is that all is well."""
    rate_hz: float
    dropped: int


@dataclass(frozen=True)
class Calibrated:
    """A calibration has ended, and awaits the user's decision."""

    profile: Profile


@dataclass(frozen=True)
class ProfileChosen:
    """Tracking goes on with this profile or, with None, has stopped."""

    name: str
    profile: Profile | None


@dataclass(frozen=True)
class Checked:
    """A check's dots have been learned from."""

    before: GazeError
    """Their median error until then."""
    after: GazeError | None
    """Their median error when each is left out of the new fit. None if there are too few to tell."""

    def describe(self) -> str:
        """A sentence for the user."""
        if self.after is None:
            return f"The error at the dot was {self.before.deg:.1f}°, and has been learned from."
        return f"The error was {self.before.deg:.1f}°, and is now {self.after.deg:.1f}°."


@dataclass(frozen=True)
class CheckEnded:
    """The check between two trials is over, and they can go on."""


@dataclass(frozen=True)
class Validated:
    """A check has measured the calibration in use."""

    validation: Validation


@dataclass(frozen=True)
class RecordingStarted:
    """Samples are being written into this folder."""

    folder: Path
    plan: Plan


@dataclass(frozen=True)
class RecordingSaved:
    """A recording is whole on disk, and any validation after it has ended."""

    summary: RecordingSummary
    plan: Plan
    validation_after: Validation | None = None


@dataclass(frozen=True)
class Loaded:
    """The models are ready."""


@dataclass(frozen=True)
class DeviceChanged:
    """Where the network runs. It is sent at the start, and in answer to `ChooseDevice`."""

    choice: Device
    in_use: str
    """In words that follow "on the"."""
    has_gpu: bool


@dataclass(frozen=True)
class CameraChanged:
    """The answer to `OpenCamera`."""

    cameras: dict[str, str]
    """The name of each camera that is present, and its label."""
    opened: str | None = None
    problem: str = ""
    """Why none was opened."""


@dataclass(frozen=True)
class StreamsChanged:
    """Which streams are on now."""

    lsl: bool
    open_gaze_port: int | None


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, but that is no reason to disturb an experiment."""

    message: str


@dataclass(frozen=True)
class Failed:
    """A command or a frame could not be dealt with. The session goes on."""

    message: str


@dataclass(frozen=True)
class CouldNotStart:
    """The program cannot do what it was started for, and should end with this message."""

    message: str


Event = (
    StateChanged
    | FrameTracked
    | Calibrated
    | ProfileChosen
    | Checked
    | CheckEnded
    | Validated
    | RecordingStarted
    | RecordingSaved
    | Loaded
    | DeviceChanged
    | CameraChanged
    | StreamsChanged
    | Notice
    | Failed
    | CouldNotStart
)
Listener = Callable[[Event], None]
