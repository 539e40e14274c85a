"""Everything that can be asked of a live session, or of the engine round it. Importing this loads nothing slow."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.study.plan import Plan
from models.devices import Device

if TYPE_CHECKING:
    from app.routines.check import Check
    from app.storage.event_log import LoggedEvent
    from app.storage.video_log import DrawnFrame
    from calibration.profile import Profile
    from calibration.screen import Screen


@dataclass(frozen=True)
class Calibrate:
    """Run a calibration, which then awaits `AcceptCalibration`."""

    screen: Screen
    points: int = 9
    moving_head: bool = False
    plan: Plan | None = None
    """A participant's recording, which starts at once unless the calibration is poor."""


@dataclass(frozen=True)
class AcceptCalibration:
    """Track with the calibration that awaits it. It is saved under `name`, unless it is a participant's."""

    name: str


@dataclass(frozen=True)
class DiscardCalibration:
    """Forget the calibration that awaits a decision. The one in use stays."""


@dataclass(frozen=True)
class LoadProfile:
    """Track with a saved profile."""

    path: Path
    screen: Screen | None = None
    """The screen in use, which must be the profile's. With None, the profile's own is assumed."""


@dataclass(frozen=True)
class UseProfile:
    """Track with a profile whose file, if it has one, is to stay as it is."""

    name: str
    profile: Profile


@dataclass(frozen=True)
class FollowScreen:
    """The monitor now has another size, or with None is no longer in use."""

    screen: Screen | None


@dataclass(frozen=True)
class RunCheck:
    """Run a check on the calibration in use. A recording goes on meanwhile."""

    check: Check


@dataclass(frozen=True)
class CheckBetweenTrials:
    """Run the quick check that a study's recording has asked for. `CheckEnded` follows, however it goes."""


@dataclass(frozen=True)
class Clicked:
    """The mouse was clicked at this place, in shares of the screen. Whoever clicked was probably looking there."""

    time_ms: float
    place: tuple[float, float]


@dataclass(frozen=True)
class UndoSitting:
    """Make the profile forget what it learned in its latest sitting."""


@dataclass(frozen=True)
class Dismiss:
    """The user closed the full-screen window, so any targets on it end."""

    ends_trials: bool = False
    """Whether it was showing a study's trials, whose recording then ends too, with no validation."""


@dataclass(frozen=True)
class StartRecording:
    """Record with the calibration in use, which must have been made for `screen`."""

    plan: Plan
    screen: Screen
    checks_first: bool = False


@dataclass(frozen=True)
class StopRecording:
    """End the recording. A study is then validated again."""


@dataclass(frozen=True)
class Mark:
    """Log a marker in the recording, if there is one. Those with no label are numbered."""

    time_ms: float
    label: str = ""


@dataclass(frozen=True)
class ChangeTrial:
    """A script has ended its trial and, unless `name` is empty, begun another."""

    time_ms: float
    name: str
    condition: str


@dataclass(frozen=True)
class Log:
    """Something has happened in the trials that the window is showing."""

    entry: LoggedEvent | DrawnFrame


@dataclass(frozen=True)
class AddScreenshot:
    """The desktop has changed, and looked like this."""

    time_ms: float
    jpeg: bytes


RecordingInput = Mark | ChangeTrial | Log | AddScreenshot
"""These go to the recording under way, and are dropped if there is none."""
SessionCommand = (
    Calibrate
    | AcceptCalibration
    | DiscardCalibration
    | LoadProfile
    | UseProfile
    | FollowScreen
    | RunCheck
    | CheckBetweenTrials
    | Clicked
    | UndoSitting
    | Dismiss
    | StartRecording
    | StopRecording
    | RecordingInput
)


@dataclass(frozen=True)
class OpenCamera:
    """End the session, and begin a new one at the camera of this name."""

    name: str
    is_required: bool = False
    """Whether the program should end if it cannot be opened."""


@dataclass(frozen=True)
class ChooseDevice:
    """Run the network on the processor or the GPU. A change begins a new session at the same camera."""

    device: Device


@dataclass(frozen=True)
class RestCamera:
    """Release the camera for as long as no stream, routine or recording needs it. The session and its profile stay."""

    may_rest: bool


@dataclass(frozen=True)
class SwitchLsl:
    """Start or stop the Lab Streaming Layer outlet."""

    on: bool
    open_to_network: bool = False


@dataclass(frozen=True)
class SwitchOpenGaze:
    """Serve the Open Gaze API on a port, or with None stop serving it."""

    port: int | None
    screen: Screen | None


@dataclass(frozen=True)
class ChooseStudy:
    """Scripts record into this folder from now on."""

    folder: Path


Command = SessionCommand | OpenCamera | ChooseDevice | RestCamera | SwitchLsl | SwitchOpenGaze | ChooseStudy
