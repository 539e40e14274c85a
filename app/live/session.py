"""One seat at one camera: calibrating, choosing a profile and recording. It knows neither threads nor Qt."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from operator import methodcaller
from pathlib import Path

import numpy as np

from app.analysis.summary import summarize
from app.live import events
from app.live.frame_rate import FrameCounter
from app.live.recording import LiveRecording
from app.routines.calibration import calibrate_live, validate_live
from app.routines.client_calibration import calibrate_for_client
from app.routines.drift import check_drift
from app.routines.sequence import READING_MS
from app.sources.frame import Frame, Seat
from app.storage.event_log import LoggedEvent
from app.storage.paths import profile_name
from app.streams.hub import Streams
from app.streams.open_gaze import OpenGazeServer
from app.streams.open_gaze_messages import calibration_result
from app.streams.requests import Marker, RemoteCalibration
from app.study.images import ImageStore
from app.study.plan import Plan
from app.study.stimulus import Stimulus
from app.tracking.guidance import READY, Adviser
from app.tracking.sample import FrameResult, GazeSample
from app.tracking.tracker import Tracker
from calibration.layout import CENTRE
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.profile_file import load_profile, save_profile
from calibration.screen import Screen
from models.errors import UserError, explain
from models.geometry import image_size

Task = Generator[None, FrameResult, None]
"""Something that shows targets, and is sent each frame until it ends."""


class Session:
    def __init__(
        self, tracker: Tracker, camera: Seat, notify: Callable[[events.Event], None], streams: Streams | None = None
    ) -> None:
        self._tracker, self._camera, self._notify, self._streams = tracker, camera, notify, streams or Streams()
        self._adviser, self._images = Adviser(), ImageStore()
        self._counter = FrameCounter()
        self._task: Task | None = None
        self._candidate: tuple[Profile, PersonModel] | None = None
        self._profile: Profile | None = None
        self._name = ""
        self._take: LiveRecording | None = None
        self._last: Frame | None = None
        self._lost = False
        self.any_face = False
        """Whether to track whoever is in view."""
        tracker.use(None)

    def step(self, frame: Frame) -> None:
        self._last, self._lost = frame, False
        # Whoever follows our targets is the participant, even one who has not calibrated yet.
        tracked = self._tracker.track(frame, any_face=self.any_face or self._task is not None)
        sample = tracked.sample or GazeSample(frame.time_ms, frame.number, "no_face")
        if self._task and sample.state == "tracked":
            # They are looking at our target, not at what is being studied.
            tracked = tracked._replace(sample=(sample := sample._replace(state="drift_check", point_px=None)))
        height, width = frame.image.shape[:2]
        self._streams.publish(sample, (width, height), self._profile)
        self._counter.count(frame)
        advice = self._adviser.update(tracked)
        self._notify(
            events.FrameTracked(tracked, advice, advice == READY, self._counter.rate_hz, self._counter.dropped)
        )
        self.with_take(lambda take: take.write(sample))
        if self._take and self._take.is_over:
            self.stop_recording(validating=True)
        elif self._task:
            try:
                self._task.send(tracked)
            except Exception as ending:
                self.cancel()
                if not isinstance(ending, StopIteration):
                    raise
        self._answer_clients()

    def wait_for_camera(self, time_ms: float, problem: str) -> None:
        """Targets cannot wait for it. A recording can, and so can the image on show."""
        if not self._lost:
            self._lost = True
            self.cancel()
            self._notify(events.CameraLost(problem))
        if self._take and self._take.is_due(time_ms):
            self.stop_recording()
        self._answer_clients()

    def calibrate(self, screen: Screen, points: int = 9, moving_head: bool = False, then: Plan | None = None) -> None:
        """`then` is recorded straight after, unless the calibration is poor."""

        def task() -> Task:
            network, camera = self._tracker.network, self._camera.name
            self._candidate = yield from calibrate_live(screen, camera, network, self._show, points, moving_head)
            if then and self._candidate[0].validation.verdict != "poor":
                self.accept_for(then)
            else:
                self._notify(events.Calibrated(self._candidate[0]))

        if then:
            then.parent.mkdir(parents=True, exist_ok=True)
            self._stimuli(then, screen)
        self._begin(task())

    def correct_drift(self, then: Callable[[], None] = lambda: None) -> None:
        def task(profile: Profile) -> Task:
            shift_px, tracked = yield from check_drift(profile, self._show)
            self._tracker.drift_px = self._tracker.drift_px + shift_px
            if tracked.face:
                self._tracker.vouch(tracked.frame.time_ms, tracked.face)
            self._log_drift(tracked.frame.time_ms)
            self._notify(events.DriftCorrected(float(np.hypot(*shift_px))))
            then()

        self._begin(task(self._chosen_profile()))

    def cancel(self) -> None:
        """End a calibration, a validation or a drift check. The profile in use stays in use."""
        task, self._task = self._task, None
        if task:
            self._camera.show(None)
            self._notify(events.TargetsEnded())
            task.close()

    def accept(self, path: Path) -> None:
        """Save the calibration just validated, and track with it."""
        if self._candidate:
            save_profile(self._candidate[0], path)
            self._use(profile_name(path), *self._candidate)

    def accept_for(self, plan: Plan) -> None:
        """Record with the calibration just validated. A participant's eyes are not saved."""
        if self._candidate:
            self._use(plan.participant, *self._candidate)
            self.record(plan, self._candidate[0].screen)

    def load(self, path: Path, screen: Screen | None = None) -> None:
        profile = load_profile(path)
        profile.check_camera(self._camera.name)
        if self._last:
            profile.check_frame_size(image_size(self._last.image))
        self._refit(profile_name(path), profile.on_screen(screen) if screen else profile)

    def follow_screen(self, screen: Screen | None) -> None:
        """The monitor is now `screen`, or is gone. No recording goes on in other coordinates than it began in."""
        if (profile := self._profile) and screen and screen.resolution == profile.screen.resolution:
            return
        self.cancel()
        self._candidate = None
        self.stop_recording()
        if profile:
            self._use(self._name, None, None)
            if screen is None:
                raise UserError("The monitor that you calibrated on is no longer in use, so tracking has stopped.")
            self._refit(self._name, profile.on_screen(screen))

    def record(self, plan: Plan, screen: Screen) -> None:
        profile = self._chosen_profile()
        profile.check_screen(screen)
        if self._take is None:
            stimuli, network = self._stimuli(plan, screen), self._tracker.network
            self._take = LiveRecording(plan, stimuli, profile, network, self._camera, self._show_slide)
            if self._tracker.drift_px.any():
                self._log_drift(0)
            self._counter.dropped = 0
            self._notify(events.RecordingStarted(self._take.recorder.folder, plan))

    def with_take(self, action: Callable[[LiveRecording], object]) -> None:
        """Act on the recording, if there is one. If the disk fails, it ends with what it has."""
        if take := self._take:
            try:
                action(take)
            except OSError as error:
                with suppress(OSError, UserError):
                    self.stop_recording()
                raise UserError(
                    f"{explain(error)} What was recorded is kept. Choose another folder to go on."
                ) from error

    def stop_recording(self, validating: bool = False) -> None:
        """A study is then validated again, once all its gaze is safe on disk."""

        def task(take: LiveRecording, person: PersonModel, saved: events.RecordingSaved) -> Task:
            try:
                validation = yield from validate_live(person, self._tracker.drift_px, self._show, READING_MS)
                take.recorder.add_validation(validation)
                saved = replace(saved, validation_after=validation)
            finally:
                self._notify(saved)

        take, self._take = self._take, None
        if take:
            self.cancel()
            self._camera.show(None)
            self._notify(events.RecordingStopped())
            take.recorder.finish()
            saved = events.RecordingSaved(*summarize(take.recorder.folder, afresh=True))
            if validating and take.plan.is_study and self._tracker.person and not self._lost:
                self._begin(task(take, self._tracker.person, saved))
            else:
                self._notify(saved)

    def close(self) -> None:
        try:
            self.stop_recording()
        finally:
            self.cancel()
            self._images.close()

    def _answer_clients(self) -> None:
        def task(asked: RemoteCalibration, server: OpenGazeServer) -> Task:
            made = yield from calibrate_for_client(asked, server, self._camera.name, self._tracker.network, self._show)
            self._use("An Open Gaze client's calibration", *made)

        while self._streams.requests:
            match self._streams.requests.popleft():
                case Marker() as marker:
                    self.with_take(methodcaller("mark", *marker))
                case RemoteCalibration() as asked if server := self._streams.open_gaze:
                    if self._take and asked.targets:  # A recording holds one calibration.
                        server.announce(calibration_result(np.array(asked.targets), None, server.facts.screen))
                    elif asked.targets:
                        self._begin(task(asked, server), asked.drawn_by_us)
                    elif not self._take:
                        self.cancel()

    def _stimuli(self, plan: Plan, screen: Screen) -> list[Stimulus]:
        return self._images.prepare(plan.images, screen) if plan.over == "images" else []

    def _log_drift(self, time_ms: float) -> None:
        event = LoggedEvent(time_ms, "drift_correction", *self._tracker.drift_px.round(1))
        self.with_take(lambda take: take.recorder.log(event))

    def _chosen_profile(self) -> Profile:
        if self._profile is None:
            raise UserError("Calibrate first, or choose a saved profile.")
        return self._profile

    def _refit(self, name: str, profile: Profile) -> None:
        self._use(name, profile, PersonModel(profile.samples, profile.screen, self._tracker.network))

    def _use(self, name: str, profile: Profile | None, person: PersonModel | None) -> None:
        self._name, self._profile = name, profile
        self._tracker.use(person)
        self._notify(events.ProfileChosen(name, profile))

    def _begin(self, task: Task, drawn_by_us: bool = True) -> None:
        self.cancel()
        if drawn_by_us:
            self._notify(events.TargetsBegun())
        next(task)
        self._task = task

    def _show(self, shown: events.TargetShown) -> None:
        self._camera.show(None if shown.target is None else np.array(shown.target))
        self._notify(shown)

    def _show_slide(self, slide: events.Slide) -> None:
        self._camera.show(CENTRE if slide.is_cross else None)
        self._notify(slide)
