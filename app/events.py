"""What a live session tells whoever is watching it. Importing this loads no models."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.recording.heatmap import Heatmap
    from app.tracker import Tracked
    from calibration.profile import Profile
    from calibration.screen import Screen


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
class FrameTracked:
    tracked: Tracked
    advice: str
    ready: bool
    rate_hz: float
    dropped: int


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
    path: Path
    profile: Profile


@dataclass(frozen=True)
class RecordingStarted:
    folder: Path


@dataclass(frozen=True)
class RecordingStopped:
    """`RecordingSaved` follows, or `Failed`."""


@dataclass(frozen=True)
class RecordingSaved:
    folder: Path
    heatmap: Heatmap
    seconds: float
    tracked: float


@dataclass(frozen=True)
class Failed:
    message: str


Event = (
    Loaded
    | CameraChanged
    | FrameTracked
    | TargetShown
    | Calibrated
    | DriftCorrected
    | ProfileChosen
    | RecordingStarted
    | RecordingStopped
    | RecordingSaved
    | Failed
)
