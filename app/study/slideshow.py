"""Which part of which trial is on show, when it is due to end, and what the recording is told of it.

It has no clock and draws nothing. Whoever does both calls `move_on`, draws the `slide`, and then calls `drawn`.
"""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from app.storage.event_log import LoggedEvent
from app.study.kinds import ANY_KEY, KINDS_WITH_FILES, Keep, Kind
from app.study.run import Run, Turn
from calibration.screen import Screen

CROSS_MS = 1000.0
LAST_BLANK_MS = 200.0
"""The frames that were filmed during the last trial are still on their way when it ends."""
MIN_VIEWING_MS = 200.0
"""Where any key will do, one that is pressed sooner was meant for the trial before."""
ONSET_EVENTS = {Kind.TEXT: "text", Kind.QUESTION: "text", Kind.DESKTOP: "trial"}
"""Of the kinds that have no picture."""


class Part(Enum):
    """What a slide is for."""

    BLANK = auto()
    CROSS = auto()
    BRIEFING = auto()
    """The text before a task on the desktop."""
    TRIAL = auto()


class Slide(NamedTuple):
    """One thing on the screen."""

    part: Part
    turn: Turn | None = None

    @property
    def is_desktop(self) -> bool:
        return self.part is Part.TRIAL and self.turn is not None and self.turn.trial.kind is Kind.DESKTOP


BLANK = Slide(Part.BLANK)


class Slideshow:
    """One run, from before its first slide to the blank after its last."""

    def __init__(self, run: Run, refresh_hz: float, log: Callable[[LoggedEvent], None]) -> None:
        """Each slide lasts a whole number of the display's refreshes."""
        self._screen = run.screen
        self._refresh_ms = 1000 / refresh_hz
        self._log = log
        self._waiting = deque(slide for turn in run.turns for slide in _slides_of(turn))
        self.slide = BLANK
        self.drawn_ms: float | None = None
        """When the slide reached the screen."""
        self._has_logged_blank = True

    @property
    def is_at_end(self) -> bool:
        """Whether no slide follows this one."""
        return not self._waiting

    @property
    def due_ms(self) -> float:
        """When the slide should be gone. It is infinite for one that waits, or has not been drawn."""
        duration_ms = self._duration_ms()
        if self.drawn_ms is None or duration_ms is None:
            return math.inf
        return self.drawn_ms + max(round(duration_ms / self._refresh_ms), 1) * self._refresh_ms

    def move_on(self) -> None:
        """Take the next slide, or a blank after the last."""
        self._show(self._waiting.popleft() if self._waiting else BLANK)

    def hold(self) -> None:
        """Go blank until `move_on`. A cross that was on show will then begin again."""
        if self.slide.part is Part.CROSS:
            self._waiting.appendleft(self.slide)
        self._show(BLANK)

    def drawn(self, time_ms: float) -> None:
        """Start the slide's time, and log its onset. Drawing it again changes neither."""
        if self.drawn_ms is not None:
            return
        self.drawn_ms = time_ms
        part, turn = self.slide
        is_blank = part in (Part.BLANK, Part.BRIEFING)
        if (is_blank or self.slide.is_desktop) and not self._has_logged_blank:
            self._log(LoggedEvent(time_ms, "stimulus_end"))
        self._has_logged_blank = is_blank
        if turn and part is Part.CROSS:
            self._log(LoggedEvent(time_ms, "cross", trial=turn.planned.number))
        elif turn and part is Part.TRIAL:
            self._log(onset_of(turn, self._screen, time_ms))

    def is_ended_by(self, key: str, time_ms: float) -> bool:
        """Whether this key, or a click, ends the slide."""
        part, turn = self.slide
        if turn is None or part is Part.CROSS or self.drawn_ms is None:
            return False
        keys = (ANY_KEY,) if part is Part.BRIEFING else turn.trial.keys
        return key in keys or (ANY_KEY in keys and time_ms - self.drawn_ms > MIN_VIEWING_MS)

    def finish(self, time_ms: float, response: str = "", place_px: tuple[float, float] = (math.nan, math.nan)) -> None:
        """Log that the trial on show is done, with any key, click or answer that ended it."""
        part, turn = self.slide
        if turn and part is Part.TRIAL:
            if self.slide.is_desktop:
                self._log(LoggedEvent(time_ms, "trial_end", trial=turn.planned.number))
            self._log(LoggedEvent(time_ms, "trial_done", *place_px, label=response, trial=turn.planned.number))

    def _show(self, slide: Slide) -> None:
        self.slide = slide
        self.drawn_ms = None

    def _duration_ms(self) -> float | None:
        part, turn = self.slide
        if part is Part.CROSS:
            return CROSS_MS
        if part is Part.BLANK and self.is_at_end:
            return LAST_BLANK_MS
        if turn is None or part is Part.BRIEFING:
            return None
        if turn.trial.seconds:
            return 1000 * turn.trial.seconds
        clip = turn.material.clip
        return clip.length_ms if clip and not turn.trial.keys else None


def onset_of(turn: Turn, screen: Screen, time_ms: float) -> LoggedEvent:
    """The event of a trial's appearing, which has its place on the screen."""
    kind = turn.trial.kind
    onset = turn.material.stimulus.onset(time_ms, screen, at_full_width=kind is Kind.TALL_PAGE)
    event = ONSET_EVENTS.get(kind, onset.event)
    return onset._replace(event=event, condition=turn.trial.condition, trial=turn.planned.number)


def _slides_of(turn: Turn) -> list[Slide]:
    trial = turn.trial
    if trial.kind in KINDS_WITH_FILES:
        return [Slide(Part.CROSS, turn), Slide(Part.TRIAL, turn)]
    if trial.kind is Kind.DESKTOP and (trial.text or trial.keep is not Keep.NOTHING):
        return [Slide(Part.BRIEFING, turn), Slide(Part.TRIAL, turn)]
    return [Slide(Part.TRIAL, turn)]
