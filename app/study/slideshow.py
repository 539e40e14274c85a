"""Shows each image after a fixation cross, and logs each change at the time when it was drawn."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.storage.event_log import LoggedEvent
from app.study.slide import Place, Slide
from app.study.stimulus import Stimulus
from calibration.screen import Screen

CROSS_MS = 1000.0
MIN_VIEWING_MS = 200.0
"""A key pressed sooner was meant for the image before."""


@dataclass
class _Turn:
    """One slide's time on the screen."""

    stimulus: Stimulus
    slide: Slide
    drawn_ms: float | None = None
    key_ms: float = math.inf


class Slideshow:
    """Decides which slide is on show. It moves on only in `step`, and a slide's time runs once it is drawn."""

    def __init__(
        self, stimuli: Sequence[Stimulus], seconds: float | None, screen: Screen, log: Callable[[LoggedEvent], None]
    ) -> None:
        """Each image is shown for `seconds` or, with None, until a key is pressed."""
        self._seconds = seconds
        self._screen = screen
        self._log = log
        self._waiting = deque(self._turn(stimulus, is_cross) for stimulus in stimuli for is_cross in (True, False))
        self._current: _Turn | None = None

    @property
    def slide(self) -> Slide | None:
        """What should be on the screen. It is None before the first step and after the last slide."""
        return self._current.slide if self._current else None

    @property
    def is_over(self) -> bool:
        return self._current is None and not self._waiting

    def is_cross_over(self, time_ms: float) -> bool:
        """Whether a cross is on show that has had its time, so that the next step would show its image."""
        turn = self._current
        return turn is not None and turn.slide.is_cross and self._is_due(turn, time_ms)

    def repeat_cross(self) -> None:
        """Begin the cross on show again, after something else has covered it."""
        assert self._current, "There is a cross on show."
        self._current = self._turn(self._current.stimulus, is_cross=True)

    def step(self, time_ms: float) -> None:
        """Move to the next slide if the one on show has had its time."""
        if self.is_over or (self._current and not self._is_due(self._current, time_ms)):
            return
        self._current = self._waiting.popleft() if self._waiting else None
        if self.is_over:
            self._log(LoggedEvent(time_ms, "stimulus_end"))

    def slide_drawn(self, time_ms: float) -> None:
        """Start the slide's time, and log its onset. Drawing it again changes neither."""
        turn = self._current
        if turn is None or turn.drawn_ms is not None:
            return
        turn.drawn_ms = time_ms
        if turn.slide.is_cross:
            self._log(LoggedEvent(time_ms, "cross"))
        else:
            self._log(turn.stimulus.onset(time_ms, self._screen))

    def press_key(self, time_ms: float) -> None:
        """End an image that waits for a key, at the first step after this time."""
        turn = self._current
        if turn and turn.drawn_ms is not None and time_ms - turn.drawn_ms > MIN_VIEWING_MS:
            turn.key_ms = min(turn.key_ms, time_ms)

    def _is_due(self, turn: _Turn, time_ms: float) -> bool:
        if turn.drawn_ms is None:
            return False
        if turn.slide.is_cross:
            return time_ms >= turn.drawn_ms + CROSS_MS
        if self._seconds is None:
            return time_ms >= turn.key_ms
        return time_ms >= turn.drawn_ms + 1000 * self._seconds

    def _turn(self, stimulus: Stimulus, is_cross: bool) -> _Turn:
        assert stimulus.picture, "Only images can be shown."
        screen = self._screen
        shown = stimulus.onset(0, screen)
        place = Place(
            left=shown.x_px / screen.width_px,
            top=shown.y_px / screen.height_px,
            width=shown.width_px / screen.width_px,
            height=shown.height_px / screen.height_px,
        )
        return _Turn(stimulus, Slide(stimulus.picture, place, is_cross))
