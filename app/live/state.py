"""The one account of what a live session is doing. Importing this loads nothing slow."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from app.study.plan import Plan
from app.study.screen_parts import CROSS_PLACE, Share

if TYPE_CHECKING:
    from app.sources.frame import CameraInfo
    from calibration.profile import Profile
    from calibration.validation.quality import GazeError

CheckReason = Literal["fallen", "moved", "new sitting"]
"""Why a quick check is offered: the accuracy has fallen, the head has moved, or a saved profile has been loaded."""
URGENT_REASONS: tuple[CheckReason, ...] = "fallen", "moved"
"""Those that are worth interrupting a study for."""


class Mode(Enum):
    """A session is in exactly one of these."""

    IDLE = auto()
    """Frames are tracked and streamed, and nothing is kept."""
    RUNNING_ROUTINE = auto()
    """Every frame also goes to a calibration, a validation or a check."""
    RECORDING = auto()
    """Every frame is written. A check may run meanwhile, but nothing that changes the profile may."""


@dataclass(frozen=True, eq=False)
class Prompt:
    """What a routine wants on the screen. Each is a new showing, even if it looks like the last."""

    target: Share | None
    """It is None while the caption is being read, or a fit runs."""
    caption: str
    glide_ms: float = 0
    """How long the dot takes to get there, if the eyes are meant to follow it."""


class Candidate(NamedTuple):
    """A calibration that awaits the user's decision."""

    profile: Profile
    plan: Plan | None
    """The participant's recording that it was made for."""


class RecordingState(NamedTuple):
    """What can be seen of a recording under way."""

    plan: Plan
    started_ms: float
    folder: Path
    shows_cross: bool = False
    wants_check: bool = False
    """Whether a quick check should come before the next stimulus."""


@dataclass(frozen=True)
class SessionState:
    """A snapshot that never changes, so that any thread may keep it. The default is that of having no camera."""

    mode: Mode = Mode.IDLE
    camera: CameraInfo | None = None
    camera_problem: str = ""
    """Why frames have stopped coming. A recording stays open meanwhile."""
    camera_is_resting: bool = False
    """Whether the camera has been released, since nothing needs its frames."""
    profile_name: str = ""
    profile: Profile | None = None
    candidate: Candidate | None = None
    prompt: Prompt | None = None
    """From the routine that is running."""
    draws_prompt: bool = False
    """Whether a routine is running whose prompts are the window's to draw. A client may draw its own."""
    is_calibrating_for_client: bool = False
    """Whether the routine was asked for by another program, whose own window the person returns to."""
    recording: RecordingState | None = None
    accuracy: GazeError | None = None
    """The running accuracy, from the latest known looks."""
    check_reason: CheckReason | None = None
    can_undo: bool = False
    """Whether the profile has learned anything since it was made."""

    @property
    def target(self) -> Share | None:
        """Where the person is being asked to look: at a routine's target, or at the cross before an image."""
        if self.prompt:
            return self.prompt.target
        return CROSS_PLACE if self.recording and self.recording.shows_cross else None

    @property
    def is_recording_plainly(self) -> bool:
        """Whether a recording is under way that is no participant's."""
        return self.recording is not None and not self.recording.plan.is_study

    @property
    def is_simulated(self) -> bool:
        """Whether the person is the demo's."""
        return self.camera is not None and self.camera.is_simulated
