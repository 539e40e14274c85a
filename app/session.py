"""One person at one camera: calibrating, choosing a profile and recording. It knows neither threads nor Qt."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

from app import events
from app.guidance import READY, Adviser
from app.places import dated_folder
from app.procedure import Procedure, calibrate_live
from app.recording.recorder import Recorder
from app.sources.frame import Frame, LiveCamera
from app.tracker import Tracked, Tracker
from calibration.mapper import Mapper
from calibration.profile import Profile
from calibration.screen import Screen
from models.errors import UserError


class Session:
    def __init__(self, tracker: Tracker, camera: LiveCamera, notify: Callable[[events.Event], None]) -> None:
        self._tracker, self._camera, self._notify = tracker, camera, notify
        self._adviser = Adviser()
        self._procedure: Procedure | None = None
        self._candidate: tuple[Profile, Mapper] | None = None
        self._profile: Profile | None = None
        self._recorder: Recorder | None = None
        self._last: Frame | None = None
        self._times_ms: deque[float] = deque(maxlen=30)
        self._dropped = 0
        tracker.use(None)

    def step(self, frame: Frame) -> None:
        self._dropped += frame.number - self._last.number - 1 if self._last else 0
        self._last = frame
        self._times_ms.append(frame.time_ms)
        tracked = self._tracker.track(frame)
        advice = self._adviser.update(tracked)
        rate_hz = 1000 * (len(self._times_ms) - 1) / max(frame.time_ms - self._times_ms[0], 1)
        self._notify(events.FrameTracked(tracked, advice, advice == READY, rate_hz, self._dropped))
        if self._procedure:
            self._advance(self._procedure, tracked)
        if self._recorder and tracked.sample:
            try:
                self._recorder.write(tracked.sample)
            except OSError:
                self.stop_recording()
                raise
            if self._recorder.is_due:
                self.stop_recording()

    def calibrate(self, screen: Screen) -> None:
        self._procedure = calibrate_live(screen, self._camera.name, self._tracker.network, self._show)
        next(self._procedure)

    def cancel_calibration(self) -> None:
        """The profile in use stays in use."""
        self._procedure = None
        self._camera.show(None)

    def accept(self, path: Path) -> None:
        """Save the calibration just validated, and track with it."""
        if self._candidate:
            self._candidate[0].save(path)
            self._use(path, *self._candidate)

    def load(self, path: Path, screen: Screen) -> None:
        profile = Profile.load(path)
        profile.check_screen(screen)
        profile.check_camera(self._camera.name)
        if self._last:
            profile.check_frame_size(self._last.image.shape[1::-1])
        self._use(path, profile, Mapper(profile.looks, profile.screen, self._tracker.network))

    def record(self, parent: Path, seconds: float | None, screen: Screen) -> None:
        if self._profile is None:
            raise UserError("Calibrate before recording.")
        self._profile.check_screen(screen)
        if self._recorder is None:
            camera, network = self._camera, self._tracker.network
            folder = dated_folder(parent, " simulated" if camera.simulated else "")
            self._recorder = Recorder(folder, self._profile, network, camera.name, "capture", seconds, camera.simulated)
            self._dropped = 0
            self._notify(events.RecordingStarted(folder))

    def stop_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            self._notify(events.RecordingStopped())
            self._notify(recorder.finish())

    def _use(self, path: Path, profile: Profile, mapper: Mapper) -> None:
        self._profile = profile
        self._tracker.use(mapper)
        self._notify(events.ProfileChosen(path, profile))

    def _show(self, shown: events.TargetShown) -> None:
        self._camera.show(None if shown.target is None else np.array(shown.target))
        self._notify(shown)

    def _advance(self, procedure: Procedure, tracked: Tracked) -> None:
        try:
            procedure.send(tracked)
        except StopIteration as finished:
            self._procedure, self._candidate = None, finished.value
            self._notify(events.Calibrated(finished.value[0]))
        except Exception:
            self.cancel_calibration()
            raise
