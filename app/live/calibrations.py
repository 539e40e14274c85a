"""The calibration that a session tracks with, and the one that awaits the user's decision."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from app.live import events
from app.live.learning import Learning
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


class _ProfileFile(NamedTuple):
    path: Path
    modified_ns: int

    @classmethod
    def at(cls, path: Path) -> _ProfileFile:
        return cls(path, path.stat().st_mtime_ns)

    @property
    def is_unchanged(self) -> bool:
        """It is not if the user has deleted it, or replaced it from another window."""
        return self.path.exists() and self == self.at(self.path)


class Calibrations:
    """Keeps the tracker on the calibration in use, and tells `listener` of each change.

    A saved profile is saved again, with what it has learned, when it goes out of use.
    """

    def __init__(self, tracker: Tracker, camera: CameraInfo, listener: events.Listener) -> None:
        self._tracker = tracker
        self._camera = camera
        self._listener = listener
        self._in_use: Calibration | None = None
        self._file: _ProfileFile | None = None
        self.name = ""
        self.learning: Learning | None = None
        self.undecided: Undecided | None = None
        tracker.use(None)

    @property
    def profile(self) -> Profile | None:
        """The profile in use, as it was when it came into use."""
        return self._in_use.profile if self._in_use else None

    @property
    def is_saved(self) -> bool:
        """Whether the calibration in use is a saved profile, and so the user's own and not a participant's."""
        return self._file is not None

    @property
    def can_undo(self) -> bool:
        """Whether the calibration in use has learned anything since it was made."""
        if self.learning is None or self.profile is None:
            return False
        return self.learning.last_lesson is not None or self.profile.last_sitting > 0

    def require(self) -> Calibration:
        """The calibration in use. Raises `UserError` if there is none."""
        if self._in_use is None:
            raise UserError("Calibrate first, or choose a saved profile.")
        return self._in_use

    def use(self, name: str, calibration: Calibration | None) -> None:
        """Track with a calibration that has just been made and has no file, or with None stop tracking."""
        self.keep_learning()
        self._switch_to(name, calibration, file=None)

    def save_and_use(self, name: str, calibration: Calibration) -> None:
        """Add a calibration to the saved profiles, and track with it."""
        self.keep_learning()
        path = profile_path(name, self._camera.is_simulated)
        save_profile(calibration.profile, path)
        self._switch_to(profile_name(path), calibration, _ProfileFile.at(path))

    def load(self, path: Path, screen: Screen | None, frame_size: tuple[int, int] | None) -> None:
        """Track with a saved profile. It must suit the camera, and the screen and the frames if they are known."""
        self.keep_learning()
        profile = load_profile(path)
        profile.check_camera(self._camera.name)
        if frame_size:
            profile.check_frame_size(frame_size)
        calibration = restore(profile.on_screen(screen) if screen else profile, self._tracker.network)
        self._switch_to(profile_name(path), calibration, _ProfileFile.at(path), is_from_earlier_sitting=True)

    def move_to(self, screen: Screen | None) -> None:
        """Follow the monitor to a new resolution. If it is gone or has another shape, stop and raise `UserError`."""
        self.undecided = None
        if self._in_use is None:
            return
        self.keep_learning()
        profile = self._with_learning()
        name = self.name
        file = self._file
        self._switch_to("", None, file=None)
        if screen is None:
            raise UserError("The monitor that you calibrated on is no longer in use, so tracking has stopped.")
        self._switch_to(name, restore(profile.on_screen(screen), self._tracker.network), file)

    def undo_sitting(self) -> None:
        """Forget all that was learned in the latest sitting that learned anything, which may be this one."""
        profile = self._with_learning().without_last_sitting()
        self._save(profile)
        self._switch_to(self.name, restore(profile, self._tracker.network), self._file, is_from_earlier_sitting=True)

    def keep_learning(self) -> None:
        """Save what has been learned into the profile's file, if it has one."""
        if self._in_use:
            profile = self._with_learning()
            if profile.last_sitting > self._in_use.profile.last_sitting:
                self._save(profile)

    def close(self) -> None:
        """Save what has been learned, and stop learning."""
        try:
            self.keep_learning()
        finally:
            self._file = None
            if self.learning:
                self.learning.close()

    def _with_learning(self) -> Profile:
        profile, _, learner = self.require()
        assert self.learning, "Every calibration in use learns."
        for _ in self.learning.lessons(waits=True):
            pass
        return replace(profile, looks=learner.looks_to_keep) if self.learning.last_lesson else profile

    def _save(self, profile: Profile) -> None:
        if self._file and self._file.is_unchanged:
            path = self._file.path
            self._file = None  # A disk that fails is told of once, and does not stand in the way of the next profile.
            save_profile(profile, path)
            self._file = _ProfileFile.at(path)

    def _switch_to(
        self,
        name: str,
        calibration: Calibration | None,
        file: _ProfileFile | None,
        is_from_earlier_sitting: bool = False,
    ) -> None:
        if self.learning:
            self.learning.close()
        self.name = name
        self._in_use = calibration
        self._file = file
        self.learning = Learning(calibration, is_from_earlier_sitting) if calibration else None
        self._tracker.use(calibration.person if calibration else None)
        self._listener(events.ProfileChosen(name, self.profile))
