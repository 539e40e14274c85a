"""Carries out what Open Gaze clients ask of a live session."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from app.live import commands, events
from app.live.calibrations import Calibrations
from app.live.modes import Activity
from app.storage.names import comparable
from app.streams.hub import Streams
from app.streams.requests import (
    CalibrationRequest,
    Fields,
    LookReport,
    Marker,
    Order,
    RecordingStart,
    RecordingStop,
    TrialChange,
)
from app.study.plan import Plan
from app.study.roster import Roster
from calibration.learning.learner import Lesson
from calibration.profile import Profile
from models.errors import UserError, explain

UNRECORDED_MARKER = "A program sent a marker while nothing was being recorded, so only that program has it."
CLIENT_GONE = "The script disconnected, so its recording has been ended and saved."
NO_OPEN_EYES = "The open eyes of the participant were not seen in that time."


class _Started(NamedTuple):
    """A recording that a script started."""

    order: RecordingStart
    plan: Plan
    profile: Profile


class Clients:
    """Turns the requests that the streams have queued into the session's own commands."""

    def __init__(
        self,
        streams: Streams,
        activity: Activity,
        calibrations: Calibrations,
        handle: Callable[[commands.SessionCommand], None],
        calibrate: Callable[[CalibrationRequest], None],
        listener: events.Listener,
    ) -> None:
        self._streams = streams
        self._activity = activity
        self._calibrations = calibrations
        self._handle = handle
        self._calibrate = calibrate
        self._listener = listener
        self._last_started: _Started | None = None
        self._has_told_of_marker = False

    def answer(self) -> None:
        """Carry out every request that is waiting."""
        while self._streams.requests:
            match self._streams.requests.popleft():
                case Marker() as marker:
                    self._mark(marker)
                case CalibrationRequest() as request:
                    self._calibrate(request)
                case Order() as order:
                    self._obey(order)
        if self._last_started and self._is_script_recording and self._last_started.order.client_gone.is_set():
            self._listener(events.Notice(CLIENT_GONE))
            self._handle(commands.StopRecording())

    @property
    def _is_script_recording(self) -> bool:
        recording = self._activity.recording
        return recording is not None and recording.plan.over == "script"

    def _mark(self, marker: Marker) -> None:
        if self._activity.recording:
            self._handle(commands.Mark(marker.time_ms, marker.label))
        elif not self._has_told_of_marker:
            self._has_told_of_marker = True
            self._listener(events.Notice(UNRECORDED_MARKER))

    def _obey(self, order: Order) -> None:
        """A refusal goes to the client alone."""
        has_given_up = not order.outcome.set_running_or_notify_cancel()
        if has_given_up:
            return
        try:
            match order:
                case RecordingStart():
                    order.outcome.set_result(self._start_recording(order))
                case RecordingStop():
                    order.outcome.set_result(self._stop_recording())
                case TrialChange():
                    order.outcome.set_result(self._change_trial(order))
                case LookReport():
                    self._learn(order).add_done_callback(partial(_answer_look, order))
        except (UserError, OSError) as error:
            order.outcome.set_exception(UserError(explain(error)))
        except BaseException:
            order.outcome.set_exception(UserError("Gaze Tracker failed."))
            raise

    def _start_recording(self, order: RecordingStart) -> Fields:
        study = self._streams.study_folder
        if study is None:
            raise UserError("There is no folder to record into, so start the stream with --out.")
        if self._activity.recording or self._activity.run:
            raise UserError("A recording, a calibration or a check is under way.")
        profile = self._calibrations.require().profile
        roster = Roster(study)
        name = order.participant or roster.next_code
        if name in roster and not (order.is_same_person or self._was_just_recorded(name, profile)):
            raise UserError(f"The study already has a participant {name}. If this is them, add SAME_PERSON=1.")
        plan = Plan(study, over="script", participant=name)
        self._handle(commands.StartRecording(plan, profile.screen))
        self._last_started = _Started(order, plan, profile)
        return {"STATE": 1, "PARTICIPANT": name}

    def _was_just_recorded(self, name: str, profile: Profile) -> bool:
        """Whether this is their next block, under the same calibration."""
        last = self._last_started
        return last is not None and last.profile is profile and comparable(last.plan.participant) == comparable(name)

    def _stop_recording(self) -> Fields:
        if not self._is_script_recording:
            raise UserError("No script has a recording under way.")
        self._handle(commands.StopRecording())
        return {"STATE": 0}

    def _change_trial(self, order: TrialChange) -> Fields:
        if self._activity.recording is None:
            raise UserError("Nothing is being recorded.")
        self._handle(commands.ChangeTrial(order.time_ms, order.name, order.condition))
        return {"VALUE": order.name, "CONDITION": order.condition}

    def _learn(self, order: LookReport) -> Future[Lesson]:
        self._calibrations.require()
        assert self._calibrations.learning, "Every calibration in use learns."
        lesson = self._calibrations.learning.take_report(order.place, order.from_ms, order.until_ms)
        if lesson is None:
            raise UserError(NO_OPEN_EYES)
        return lesson


def _answer_look(order: LookReport, lesson: Future[Lesson]) -> None:
    """It runs on the learner's thread, so that no frame waits for the fit."""
    if lesson.exception() or not lesson.result().measured:
        order.outcome.set_exception(UserError(NO_OPEN_EYES))
        return
    (measured,) = lesson.result().measured
    x, y = order.place
    order.outcome.set_result({"X": x, "Y": y, "ERROR_DEG": measured.error.deg, "BELIEF": measured.belief})
