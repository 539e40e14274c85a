"""One person at one camera: calibrating, choosing a profile and recording. It knows neither threads nor Qt."""

from collections import deque
from collections.abc import Callable, Generator
from pathlib import Path

import numpy as np

from app import events
from app.drift import check_drift
from app.guidance import READY, Adviser
from app.places import dated_folder
from app.procedure import calibrate_live
from app.recording.recorder import Recorder
from app.sample import Sample
from app.sources.frame import Frame, LiveCamera
from app.tracker import Tracked, Tracker
from calibration.mapper import Mapper
from calibration.profile import Profile
from calibration.screen import Screen
from models.errors import UserError

Task = Generator[None, Tracked, None]
"""Something that shows targets, and is sent each frame until it ends."""


class Session:
    def __init__(self, tracker: Tracker, camera: LiveCamera, notify: Callable[[events.Event], None]) -> None:
        self._tracker, self._camera, self._notify = tracker, camera, notify
        self._adviser = Adviser()
        self._task: Task | None = None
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
        if self._recorder and tracked.sample:
            self._write(self._recorder, tracked.sample)
        if self._task:
            try:
                self._task.send(tracked)
            except Exception as ending:
                self.cancel()
                if not isinstance(ending, StopIteration):
                    raise

    def calibrate(self, screen: Screen, points: int = 9, moving_head: bool = False) -> None:
        def task() -> Task:
            network, camera = self._tracker.network, self._camera.name
            self._candidate = yield from calibrate_live(screen, camera, network, self._show, points, moving_head)
            self._notify(events.Calibrated(self._candidate[0]))

        self._begin(task())

    def correct_drift(self, then: Callable[[], None] = lambda: None) -> None:
        def task(profile: Profile) -> Task:
            shift_px = yield from check_drift(profile, self._show)
            self._tracker.drift_px = self._tracker.drift_px + shift_px
            if self._recorder:
                self._recorder.log_drift(self._tracker.drift_px)
            self._notify(events.DriftCorrected(float(np.hypot(*shift_px))))
            then()

        self._begin(task(self._chosen_profile()))

    def cancel(self) -> None:
        """End a calibration or a drift check. The profile in use stays in use."""
        self._task = None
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
        profile, camera, network = self._chosen_profile(), self._camera, self._tracker.network
        profile.check_screen(screen)
        if self._recorder is None:
            folder = dated_folder(parent, " simulated" if camera.simulated else "")
            self._recorder = Recorder(folder, profile, network, camera.name, "capture", seconds, camera.simulated)
            if self._tracker.drift_px.any():
                self._recorder.log_drift(self._tracker.drift_px)
            self._dropped = 0
            self._notify(events.RecordingStarted(folder))

    def stop_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            self.cancel()
            self._notify(events.RecordingStopped())
            self._notify(recorder.finish())

    def _write(self, recorder: Recorder, sample: Sample) -> None:
        if self._task and sample.state == "tracked":
            # The person is looking at our target, not at what is being studied.
            sample = sample._replace(state="drift_check", point_px=None)
        try:
            recorder.write(sample)
        except OSError:
            self.stop_recording()
            raise
        if recorder.is_due:
            self.stop_recording()

    def _chosen_profile(self) -> Profile:
        if self._profile is None:
            raise UserError("Calibrate first, or choose a saved profile.")
        return self._profile

    def _use(self, path: Path, profile: Profile, mapper: Mapper) -> None:
        self._profile = profile
        self._tracker.use(mapper)
        self._notify(events.ProfileChosen(path, profile))

    def _begin(self, task: Task) -> None:
        self._task = task
        next(task)

    def _show(self, shown: events.TargetShown) -> None:
        self._camera.show(None if shown.target is None else np.array(shown.target))
        self._notify(shown)
