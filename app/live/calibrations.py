"""The calibration that a session tracks with, and the one that awaits the user's decision."""

from pathlib import Path
from typing import NamedTuple

from app.live import events
from app.routines.check import Drift
from app.sources.frame import CameraInfo
from app.storage.paths import profile_name, profile_path
from app.study.plan import Plan
from app.tracking.tracker import Tracker
from calibration.fitted import Calibration, restore
from calibration.profile import Profile
from calibration.profile_file import load_profile, save_profile
from calibration.screen import Screen
from models.errors import UserError


class Undecided(NamedTuple):
    """A calibration that has been validated, and neither accepted nor replaced."""

    calibration: Calibration
    plan: Plan | None
    """The participant's recording that it was made for."""


class Calibrations:
    """Keeps the tracker on the calibration in use, and tells `listener` of each change."""

    def __init__(self, tracker: Tracker, camera: CameraInfo, listener: events.Listener) -> None:
        self._tracker = tracker
        self._camera = camera
        self._listener = listener
        self._in_use: Calibration | None = None
        self.name = ""
        self.undecided: Undecided | None = None
        tracker.use(None)

    @property
    def profile(self) -> Profile | None:
        """The profile in use."""
        return self._in_use.profile if self._in_use else None

    def require(self) -> Calibration:
        """The calibration in use. Raises `UserError` if there is none."""
        if self._in_use is None:
            raise UserError("Calibrate first, or choose a saved profile.")
        return self._in_use

    def use(self, name: str, calibration: Calibration | None) -> None:
        """Track with a calibration from now on, or with None stop tracking."""
        self.name = name
        self._in_use = calibration
        self._tracker.use(calibration.person if calibration else None)
        self._listener(events.ProfileChosen(name, self.profile))

    def save_and_use(self, name: str, calibration: Calibration) -> None:
        """Add a calibration to the saved profiles, and track with it."""
        path = profile_path(name, self._camera.is_simulated)
        save_profile(calibration.profile, path)
        self.use(profile_name(path), calibration)

    def load(self, path: Path, screen: Screen | None, frame_size: tuple[int, int] | None) -> None:
        """Track with a saved profile. It must suit the camera, and the screen and the frames if they are known."""
        profile = load_profile(path)
        profile.check_camera(self._camera.name)
        if frame_size:
            profile.check_frame_size(frame_size)
        self._fit_and_use(profile_name(path), profile.on_screen(screen) if screen else profile)

    def move_to(self, screen: Screen | None) -> None:
        """Follow the monitor to a new resolution. If it is gone or has another shape, stop and raise `UserError`."""
        self.undecided = None
        profile = self.profile
        if profile is None:
            return
        name = self.name
        self.use("", None)
        if screen is None:
            raise UserError("The monitor that you calibrated on is no longer in use, so tracking has stopped.")
        self._fit_and_use(name, profile.on_screen(screen))

    def correct(self, drift: Drift) -> None:
        """Shift every later point, and take the face that followed the target to be the participant's."""
        self._tracker.drift_px = self._tracker.drift_px + drift.shift_px
        self._tracker.vouch(drift.last_sample.time_ms, drift.last_sample.face)
        self._listener(events.DriftCorrected(drift.length_px))

    def _fit_and_use(self, name: str, profile: Profile) -> None:
        self.use(name, restore(profile, self._tracker.network))
