"""One person at one camera. It knows neither threads nor Qt.

Frames go in through `step` and commands through `handle`, and events come out. The session decides what each means in
its present mode. `modes.py` holds that mode, `calibrations.py` the calibration in use, and `teaching.py` feeds it.
`clients.py` answers other programs.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from app.live import commands, events
from app.live.calibrations import Calibrations, Undecided
from app.live.clients import Clients
from app.live.frame_rate import FrameCounter
from app.live.modes import Activity, RoutineRun
from app.live.publisher import Publisher
from app.live.recording import LiveRecording
from app.live.state import Candidate, Mode, Prompt, SessionState
from app.live.teaching import Teaching
from app.routines.calibration import calibrate, validate
from app.routines.check import Check, Findings
from app.routines.client_calibration import calibrate_for_client
from app.routines.quick_check import QUICK_CHECK
from app.routines.routine import Context
from app.sources.feed import Silence
from app.sources.frame import Frame
from app.sources.source import Source
from app.streams.hub import Streams
from app.streams.requests import CalibrationRequest
from app.study.plan import Plan
from app.study.screen_parts import Share
from app.tracking.gate import FrameGate
from app.tracking.guidance import READY, Adviser
from app.tracking.sample import FrameResult, GazeSample
from app.tracking.tracker import Tracker
from calibration.fitted import Calibration, restore
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError, explain
from models.geometry import Array

CLIENT_PROFILE_NAME = "An Open Gaze client's calibration"


class Session:
    """Its public methods raise `UserError` or `OSError` for what the user must be told, and can be called again."""

    def __init__(
        self, tracker: Tracker, source: Source, listener: events.Listener, streams: Streams, any_face: bool = False
    ) -> None:
        """With `any_face`, whoever is in view is tracked."""
        self._tracker = tracker
        self._gate = FrameGate(tracker, source.camera)
        self._source = source
        self._listener = listener
        self._streams = streams
        self._any_face = any_face
        self._adviser = Adviser()
        self._counter = FrameCounter()
        self._publisher = Publisher(lambda: self.state, self._tell)
        self._activity = Activity()
        self._calibrations = Calibrations(tracker, source.camera, self._publisher.add)
        self._teaching = Teaching(self._calibrations, tracker, self._publisher.add)
        self._clients = Clients(
            streams, self._activity, self._calibrations, self.handle, self._calibrate_for_client, self._publisher.add
        )
        self._frame_size: tuple[int, int] | None = None
        self._shown_target: Share | None = None
        self._last_frame_ms = -math.inf
        self._camera_problem = ""
        self._camera_is_resting = False
        self._publisher.publish()

    @property
    def state(self) -> SessionState:
        """A snapshot of what the session is doing."""
        run = self._activity.run
        recording = self._activity.recording
        undecided = self._calibrations.undecided
        learning = self._calibrations.learning
        check_reason = learning.check_reason if learning else None
        return SessionState(
            mode=self._activity.mode,
            camera=self._source.camera,
            camera_problem=self._camera_problem,
            camera_is_resting=self._camera_is_resting,
            profile_name=self._calibrations.name,
            profile=self._calibrations.profile,
            candidate=Candidate(undecided.calibration.profile, undecided.plan) if undecided else None,
            prompt=run.prompt if run else None,
            draws_prompt=run is not None and run.is_drawn_by_us,
            is_calibrating_for_client=run is not None and run.request is not None,
            recording=recording.state(self._last_frame_ms, check_reason) if recording else None,
            accuracy=learning.accuracy if learning else None,
            check_reason=check_reason,
            can_undo=self._calibrations.can_undo,
        )

    def step(self, item: Frame | Silence) -> None:
        """Take the next item of a feed."""
        with self._publisher.afterwards():
            if self._activity.run and self._activity.run.is_abandoned:
                self._activity.abort_routine()
            with self._stopping_if_disk_fails():
                self._teaching.pass_on_lessons(self._activity.recording)
            if isinstance(item, Frame):
                self._take_frame(item)
            elif item.problem:
                self._wait_for_camera(item)
            self._clients.answer()

    def handle(self, command: commands.SessionCommand) -> None:
        """Carry out a command."""
        with self._publisher.afterwards():
            match command:
                case commands.Calibrate():
                    self._calibrate(command)
                case commands.AcceptCalibration(name):
                    self._accept(name)
                case commands.DiscardCalibration():
                    self._calibrations.undecided = None
                case commands.LoadProfile(path, screen):
                    self._make_way_for_calibration()
                    self._calibrations.load(path, screen, self._frame_size)
                case commands.UseProfile(name, profile):
                    self._make_way_for_calibration()
                    profile.check_camera(self._source.camera.name)
                    self._calibrations.use(name, restore(profile, self._tracker.network))
                case commands.FollowScreen(screen):
                    self._follow_screen(screen)
                case commands.RunCheck(check):
                    self._run_check(check)
                case commands.CheckBetweenTrials():
                    self._check_between_trials()
                case commands.Clicked():
                    if not (self._source.camera.is_simulated or self._activity.run):
                        self._teaching.take_click(command, self._activity.recording)
                case commands.UndoSitting():
                    self._make_way_for_calibration()
                    self._calibrations.undo_sitting()
                case commands.Dismiss(ends_trials):
                    self._dismiss(ends_trials)
                case commands.StartRecording(plan, screen, checks_first=True):
                    self._run_check(QUICK_CHECK, then=partial(self._start_recording, plan, screen))
                case commands.StartRecording(plan, screen):
                    self._start_recording(plan, screen)
                case commands.StopRecording():
                    self._stop_recording(may_validate=True)
                case _:
                    self._give_to_recording(command)

    def note_camera_rests(self, is_resting: bool) -> None:
        """Hear that the camera has been released, or taken up again. The frames in between are not dropped ones."""
        with self._publisher.afterwards():
            self._camera_is_resting = is_resting
            self._camera_problem = ""
            self._counter = FrameCounter()

    def close(self) -> None:
        """End whatever is under way. A recording is saved, and so is what a profile has learned."""
        with self._publisher.afterwards(), closing(self._calibrations):
            self._activity.abort_routine()
            self._stop_recording()

    def _tell(self, event: events.Event) -> None:
        if isinstance(event, events.StateChanged) and event.state.target != self._shown_target:
            self._shown_target = event.state.target
            prompt = event.state.prompt
            if not (prompt and prompt.glide_ms):  # The routine itself tells of a gliding dot's places.
                self._source.show_target(self._shown_target)
        if isinstance(event, events.StateChanged) and event.state.mode is not Mode.RUNNING_ROUTINE:
            self._source.expect_no_calibration()
        self._listener(event)

    # Frames

    def _take_frame(self, frame: Frame) -> None:
        self._frame_size = frame.size
        self._last_frame_ms = frame.time_ms
        self._camera_problem = ""
        result = self._track(frame)
        sample = result.sample or GazeSample(frame.time_ms, frame.number, "no_face")
        if sample.repeated:  # Clients and routines would take it for a new measurement.
            return
        self._streams.publish(sample, frame.size, self._calibrations.profile)
        self._report_frame(result)
        if self._calibrations.learning:
            self._calibrations.learning.take_frame(result)
        if frame.click:
            self._teaching.take_click(commands.Clicked(frame.time_ms, frame.click), self._activity.recording)

        recording = self._activity.recording
        if recording:
            with self._stopping_if_disk_fails():
                recording.recorder.write(sample, result.face)
        if recording and recording.is_over(frame.time_ms):
            self._stop_recording(may_validate=True)
        else:
            self._activity.feed_routine(result)

    def _track(self, frame: Frame) -> FrameResult:
        if self._activity.run is None:
            return self._gate.track(frame, self._any_face)
        # Whoever follows our targets is the participant. They are looking at those, and not at what is being studied.
        result = self._gate.track(frame, calibrates=True)
        if result.sample and result.sample.state == "tracked":
            return result._replace(sample=result.sample._replace(state="drift_check", point_px=None))
        return result

    def _report_frame(self, result: FrameResult) -> None:
        counter = self._counter
        counter.count(result.frame)
        advice = self._adviser.update(result)
        self._listener(events.FrameTracked(result, advice, advice == READY, counter.rate_hz, counter.dropped))

    def _wait_for_camera(self, silence: Silence) -> None:
        """Targets cannot wait for it. A recording can."""
        self._camera_problem = silence.problem
        self._activity.abort_routine()
        if self._activity.recording and self._activity.recording.is_over(silence.time_ms):
            self._stop_recording()

    # Routines

    @property
    def _context(self) -> Context:
        def tell_place(place: Array) -> None:
            self._source.show_target(tuple(place))

        return Context(self._show_prompt, tell_place, self._tracker.network, self._source.camera.name)

    def _show_prompt(self, target: Array | None, caption: str, glide_ms: float) -> None:
        assert self._activity.run, "Only a running routine shows targets."
        self._activity.run.prompt = Prompt(None if target is None else tuple(target), caption, glide_ms)
        self._publisher.publish()  # At once, since a slow fit may follow.

    def _dismiss(self, ends_trials: bool) -> None:
        if self._activity.run and self._activity.run.is_drawn_by_us:
            self._activity.abort_routine()
        if ends_trials:
            self._stop_recording()

    def _run_check(
        self, check: Check, then: Callable[[], None] = lambda: None, on_abort: Callable[[], None] = lambda: None
    ) -> None:
        def on_outcome(findings: Findings) -> None:
            self._teaching.take_check(findings.looks)
            if findings.validation:
                self._publisher.add(events.Validated(findings.validation))
            then()

        routine = check.run(self._context, self._calibrations.require())
        self._activity.start_routine(RoutineRun(routine, on_outcome, on_abort))

    def _check_between_trials(self) -> None:
        if self._activity.recording:
            self._activity.recording.count_check(self._last_frame_ms)
            tell = partial(self._publisher.add, events.CheckEnded())
            self._run_check(QUICK_CHECK, then=tell, on_abort=tell)

    # Changing the calibration

    def _make_way_for_calibration(self) -> None:
        if self._activity.recording:
            raise UserError("A recording holds one calibration, so stop it first.")
        self._activity.abort_routine()

    def _calibrate(self, command: commands.Calibrate) -> None:
        self._make_way_for_calibration()
        if command.plan:  # A bad folder is found before the participant has spent any time.
            command.plan.parent.mkdir(parents=True, exist_ok=True)
        self._source.expect_calibration()
        routine = calibrate(self._context, command.screen, command.points, command.moving_head)
        self._activity.start_routine(RoutineRun(routine, partial(self._on_calibrated, command.plan)))

    def _on_calibrated(self, plan: Plan | None, calibration: Calibration) -> None:
        self._calibrations.undecided = Undecided(calibration, plan)
        if plan and calibration.profile.validation.verdict != "poor":
            self._accept(plan.participant)
        else:
            self._publisher.add(events.Calibrated(calibration.profile))

    def _accept(self, name: str) -> None:
        if self._calibrations.undecided is None:
            return
        self._make_way_for_calibration()
        calibration, plan = self._calibrations.undecided
        if plan:  # A participant's eyes are not saved.
            self._calibrations.use(plan.participant, calibration)
            self._start_recording(plan, calibration.profile.screen)
        else:
            self._calibrations.save_and_use(name, calibration)
        self._calibrations.undecided = None

    def _follow_screen(self, screen: Screen | None) -> None:
        """No recording or routine goes on in other coordinates than it began in."""
        profile = self._calibrations.profile
        if profile and screen and screen.resolution == profile.screen.resolution:
            return
        self._activity.abort_routine()
        self._stop_recording()
        self._calibrations.move_to(screen)

    # Recordings

    def _start_recording(self, plan: Plan, screen: Screen) -> None:
        if self._activity.recording:
            return
        calibration = self._calibrations.require()
        calibration.profile.check_screen(screen)
        if plan.run and plan.run.screen.resolution != screen.resolution:
            raise UserError("The screen has changed since the trials were made ready, so start this participant again.")
        self._teaching.pass_on_lessons(None, waits=True)
        recording = LiveRecording(plan, calibration, self._tracker.network, self._source.camera)
        self._teaching.log_recent_lesson(recording, self._last_frame_ms)
        self._activity.begin_recording(recording)
        self._counter.dropped = 0
        self._publisher.add(events.RecordingStarted(recording.recorder.folder, plan))

    def _give_to_recording(self, command: commands.RecordingInput) -> None:
        recording = self._activity.recording
        if recording:
            self._teaching.take_any_cross(command, recording)
            with self._stopping_if_disk_fails():
                recording.take_input(command)

    def _stop_recording(self, may_validate: bool = False) -> None:
        recording = self._activity.recording
        if recording is None:
            return
        self._activity.end_recording()
        if may_validate and recording.plan.ends_with_validation and not self._camera_problem:
            # Nothing is published until the first prompt, so the screen stays covered.
            recording.end_samples()
            self._validate_after(recording)
        else:
            self._publisher.publish()  # At once, since finishing takes a moment.
            self._finish_recording(recording)

    def _validate_after(self, recording: LiveRecording) -> None:
        """All the gaze is safe on disk by now, and the recording is finished however this ends."""

        def on_outcome(findings: Findings) -> None:
            self._teaching.take_check(findings.looks)
            self._finish_recording(recording, findings.validation)

        routine = validate(self._context, self._calibrations.require().person)
        self._activity.start_routine(RoutineRun(routine, on_outcome, partial(self._finish_recording, recording)))

    def _finish_recording(self, recording: LiveRecording, validation: Validation | None = None) -> None:
        """It is reported as saved even if the disk then refuses its last looks or its validation."""
        try:
            if validation:
                recording.recorder.add_validation(validation)
            self._teaching.pass_on_lessons(recording, waits=True)
        finally:
            self._publisher.add(events.RecordingSaved(recording.finish(), recording.plan, validation))

    @contextmanager
    def _stopping_if_disk_fails(self) -> Iterator[None]:
        """If the disk fails within this block, the recording ends with what it has."""
        try:
            yield
        except OSError as error:
            with suppress(OSError, UserError):
                self._stop_recording()
            raise UserError(f"{explain(error)} What was recorded is kept. Choose another folder to go on.") from error

    # Open Gaze clients

    def _calibrate_for_client(self, request: CalibrationRequest) -> None:
        server = self._streams.open_gaze
        if server is None:
            return
        if self._activity.recording or request.withdrawn.is_set():
            server.announce_result(request, None)
            return
        self._source.expect_calibration()
        routine = calibrate_for_client(self._context, request, server)
        on_outcome = partial(self._calibrations.use, CLIENT_PROFILE_NAME)
        self._activity.start_routine(RoutineRun(routine, on_outcome, request=request))
