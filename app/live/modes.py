"""The three modes of a session, and the only ways from one to another.

    Idle ── start_routine ──► RunningRoutine ── its outcome, or abort_routine ──► Idle
    Idle or RunningRoutine ── begin_recording ──► Recording ── end_recording ──► Idle

A routine that is started during a recording runs within it, and ends with it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from app.live.recording import LiveRecording
from app.live.state import Mode, Prompt
from app.routines.routine import Routine
from app.streams.requests import CalibrationRequest
from app.tracking.sample import FrameResult


@dataclass
class RoutineRun:
    """A routine under way, and what is to follow it."""

    routine: Routine[Any]
    on_outcome: Callable[[Any], None]
    on_abort: Callable[[], None] = lambda: None
    """Called instead if the routine is cancelled or fails."""
    request: CalibrationRequest | None = None
    """From the Open Gaze client that asked for it, if one did."""
    prompt: Prompt | None = None

    @property
    def is_drawn_by_us(self) -> bool:
        """Whether the window shows its targets. A client may draw its own."""
        return self.request is None or self.request.drawn_by_us

    @property
    def is_abandoned(self) -> bool:
        """Whether the client that asked for it has gone, or changed its mind."""
        return self.request is not None and self.request.withdrawn.is_set()


@dataclass(frozen=True)
class _Idle:
    mode: ClassVar = Mode.IDLE
    run: ClassVar[None] = None
    recording: ClassVar[None] = None


@dataclass(frozen=True)
class _RunningRoutine:
    mode: ClassVar = Mode.RUNNING_ROUTINE
    run: RoutineRun
    recording: ClassVar[None] = None


@dataclass(frozen=True)
class _Recording:
    mode: ClassVar = Mode.RECORDING
    run: RoutineRun | None
    recording: LiveRecording


class Activity:
    """What a session is doing: one mode, with the routine and the recording that belong to it."""

    def __init__(self) -> None:
        self._current: _Idle | _RunningRoutine | _Recording = _Idle()

    @property
    def mode(self) -> Mode:
        return self._current.mode

    @property
    def run(self) -> RoutineRun | None:
        """The routine that is running, by itself or within the recording."""
        return self._current.run

    @property
    def recording(self) -> LiveRecording | None:
        return self._current.recording

    def start_routine(self, run: RoutineRun) -> None:
        """Run a routine up to its first frame, in place of any other."""
        self.abort_routine()
        self._set_routine(run)
        self._resume(run, lambda: next(run.routine))

    def feed_routine(self, result: FrameResult) -> None:
        """Send a frame to the routine, if one is running."""
        run = self.run
        if run:
            self._resume(run, lambda: run.routine.send(result))

    def abort_routine(self) -> None:
        """End the routine, if one is running, with no outcome."""
        run = self.run
        if run:
            self._set_routine(None)
            run.routine.close()
            run.on_abort()

    def begin_recording(self, recording: LiveRecording) -> None:
        """Any routine ends here, so that its outcome cannot change the profile under the recording."""
        self.abort_routine()
        self._current = _Recording(None, recording)

    def end_recording(self) -> None:
        """Become idle. The recording's files are the caller's to finish."""
        self.abort_routine()
        self._current = _Idle()

    def _resume(self, run: RoutineRun, resume: Callable[[], None]) -> None:
        """A routine has left the mode before its outcome is applied, so that applying it may change the mode again."""
        try:
            resume()
        except StopIteration as end:
            self._set_routine(None)
            run.on_outcome(end.value)
        except Exception:
            self.abort_routine()
            raise

    def _set_routine(self, run: RoutineRun | None) -> None:
        if self.recording:
            self._current = _Recording(run, self.recording)
        elif run:
            self._current = _RunningRoutine(run)
        else:
            self._current = _Idle()
