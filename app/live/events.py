"""What a live session tells whoever is watching it. Importing this loads no models."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.study.slide import Slide

if TYPE_CHECKING:
    from app.analysis.heatmap import Heatmap
    from app.study.plan import Plan
    from app.tracking.sample import FrameResult
    from calibration.profile import Profile
    from calibration.screen import Screen
    from calibration.validation.result import Validation


@dataclass(frozen=True)
class Loaded:
    device: str


@dataclass(frozen=True)
class CameraChanged:
    """`index` is None for the simulated person, who brings a screen, and when there is a `problem`."""

    cameras: dict[int, str]
    index: int | None = None
    simulated_screen: Screen | None = None
    problem: str = ""


@dataclass(frozen=True)
class CameraLost:
    """Until the next frame. A recording stays open."""

    problem: str


@dataclass(frozen=True)
class FrameTracked:
    tracked: FrameResult
    advice: str
    ready: bool
    rate_hz: float
    dropped: int


@dataclass(frozen=True)
class TargetsBegun:
    """The targets that follow are to be drawn over the whole monitor."""


@dataclass(frozen=True)
class TargetsEnded:
    pass


@dataclass(frozen=True)
class TargetShown:
    """`target` is in shares of the screen, and None while the fit runs."""

    target: tuple[float, float] | None
    caption: str


@dataclass(frozen=True)
class Calibrated:
    profile: Profile


@dataclass(frozen=True)
class DriftCorrected:
    shift_px: float


@dataclass(frozen=True)
class ProfileChosen:
    """With no `profile`, there is no longer one in use."""

    name: str
    profile: Profile | None


@dataclass(frozen=True)
class RecordingStarted:
    folder: Path
    plan: Plan


@dataclass(frozen=True)
class RecordingStopped:
    """`RecordingSaved` follows, or `Failed`."""


@dataclass(frozen=True)
class RecordingSaved:
    folder: Path
    heatmap: Heatmap
    seconds: float
    tracked: float
    validation_after: Validation | None = None


@dataclass(frozen=True)
class StreamsChanged:
    lsl: bool
    open_gaze_port: int | None


@dataclass(frozen=True)
class Failed:
    message: str


Event = (
    Loaded
    | CameraChanged
    | CameraLost
    | FrameTracked
    | TargetsBegun
    | TargetShown
    | TargetsEnded
    | Slide
    | Calibrated
    | DriftCorrected
    | ProfileChosen
    | RecordingStarted
    | RecordingStopped
    | RecordingSaved
    | StreamsChanged
    | Failed
)
