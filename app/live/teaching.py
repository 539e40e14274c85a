"""Decides which of a session's moments are known looks, and passes on what is learned from them."""

from app.live import commands, events
from app.live.calibrations import Calibrations
from app.live.recording import LiveRecording
from app.storage.event_log import LoggedEvent
from app.study.screen_parts import CROSS_PLACE
from app.tracking.tracker import Tracker
from calibration.learning.accuracy import median_of
from calibration.learning.look import KnownLook

RECENT_LESSON_MS = 600_000.0


class Teaching:
    """Stands between a session and the `Learning` of whichever calibration is in use."""

    def __init__(self, calibrations: Calibrations, tracker: Tracker, listener: events.Listener) -> None:
        self._calibrations = calibrations
        self._tracker = tracker
        self._listener = listener

    def take_check(self, looks: list[KnownLook]) -> None:
        """Learn from a check's dots. Whoever followed them is the participant, however their face has changed."""
        learning = self._calibrations.learning
        if learning and looks:
            last = looks[-1].samples[-1]
            self._tracker.vouch(last.time_ms, last.face)
            learning.learn(looks)

    def take_click(self, click: commands.Clicked, recording: LiveRecording | None) -> None:
        """Learn from a click if it is the tracked person's own. In a study it may be the researcher's."""
        if recording and recording.plan.is_study:
            is_theirs = recording.plan.learns_from_clicks
        else:
            is_theirs = self._calibrations.is_saved
        if is_theirs and self._calibrations.learning:
            self._calibrations.learning.take_click(click.time_ms, click.place)

    def take_any_cross(self, command: commands.RecordingInput, recording: LiveRecording) -> None:
        """Learn from a fixation cross, if this is the stimulus that has just taken its place."""
        learning = self._calibrations.learning
        match command:
            case commands.Log(LoggedEvent(time_ms, "stimulus")) if learning and recording.shows_cross:
                learning.take_cross(time_ms, CROSS_PLACE)

    def pass_on_lessons(self, recording: LiveRecording | None, waits: bool = False) -> None:
        """Tell of each lesson that is ready or, if it `waits`, of every one. Raises `OSError` if the disk fails."""
        learning = self._calibrations.learning
        for lesson in learning.lessons(waits) if learning else []:
            if lesson.measured[0].look.kind == "dot":
                before = median_of([each.error for each in lesson.measured])
                self._listener(events.Checked(before, lesson.accuracy if lesson.is_check else None))
            if recording:
                recording.recorder.learn(lesson)

    def log_recent_lesson(self, recording: LiveRecording, now_ms: float) -> None:
        """Give a new recording the last lesson, if it is recent enough to say how accurate that recording begins."""
        learning = self._calibrations.learning
        lesson = learning.last_lesson if learning else None
        if lesson and now_ms - lesson.measured[-1].look.time_ms < RECENT_LESSON_MS:
            recording.recorder.log_lesson(lesson)
