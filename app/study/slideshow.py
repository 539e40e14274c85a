"""Shows each image after a fixation cross, and logs each change at the time when it was drawn."""

import math
from collections import deque
from collections.abc import Callable, Sequence

from app.analysis.viewings import Stimulus
from app.live.events import Slide
from app.storage.recording import Event
from calibration.screen import Screen

CROSS_MS = 1000.0
MIN_VIEWING_MS = 200.0
"""A key pressed sooner was meant for the image before."""


def onset(time_ms: float, stimulus: Stimulus, screen: Screen) -> Event:
    """The image is as large as fits, in the middle of the screen."""
    size_px = (stimulus.size_px * (screen.size_px / stimulus.size_px).min()).round().clip(1)
    place = *(screen.size_px - size_px) // 2, *size_px
    return Event._make([time_ms, "stimulus", *place, *stimulus.size_px, stimulus.file, stimulus.name])


class Slideshow:
    def __init__(
        self,
        stimuli: Sequence[Stimulus],
        seconds: float | None,
        screen: Screen,
        show: Callable[[Slide], None],
        log: Callable[[Event], None],
    ) -> None:
        self._slides = deque((stimulus, cross) for stimulus in stimuli for cross in (True, False))
        self._seconds, self._screen, self._show, self._log = seconds, screen, show, log
        self._started = False
        self._drawn_ms: float | None = None
        self._key_ms = math.inf

    def step(self, time_ms: float) -> bool:
        """Whether it has more to show."""
        if self._started:
            if not self._is_due(time_ms):
                return True
            self._slides.popleft()
        if not self._slides:
            self._log(Event(time_ms, "stimulus_end"))
            return False
        self._started, self._drawn_ms, self._key_ms = True, None, math.inf
        (stimulus, cross), width, height = self._slides[0], *self._screen.size_px
        _, _, left, top, across, down, *_ = onset(0, stimulus, self._screen)
        assert stimulus.picture
        self._show(Slide(stimulus.picture, (left / width, top / height, across / width, down / height), cross))
        return True

    def drawn(self, time_ms: float) -> None:
        if self._slides and self._drawn_ms is None:
            (stimulus, cross), self._drawn_ms = self._slides[0], time_ms
            self._log(Event(time_ms, "cross") if cross else onset(time_ms, stimulus, self._screen))

    def press_key(self, time_ms: float) -> None:
        if self._drawn_ms is not None and time_ms - self._drawn_ms > MIN_VIEWING_MS:
            self._key_ms = min(self._key_ms, time_ms)

    def _is_due(self, time_ms: float) -> bool:
        if self._drawn_ms is None:
            return False
        if self._slides[0][1]:
            return time_ms - self._drawn_ms >= CROSS_MS
        return time_ms >= (self._key_ms if self._seconds is None else self._drawn_ms + 1000 * self._seconds)
