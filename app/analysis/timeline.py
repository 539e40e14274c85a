"""How long each of a recording's events lasts. The log has only the times at which they begin."""

from collections.abc import Sequence
from typing import NamedTuple

from app.storage.event_log import LoggedEvent

SCREEN_CHANGES = "stimulus", "cross", "text", "stimulus_end"
TRIAL_CHANGES = "trial", "trial_end"
ENDED_BY = {"stimulus": SCREEN_CHANGES, "cross": SCREEN_CHANGES, "text": SCREEN_CHANGES, "trial": TRIAL_CHANGES}
"""The events that last, and those whose next ends them. A script's trials may run beside our own screenshots."""
VIEWED_EVENTS = "stimulus", "trial"
"""Each of these is one viewing."""
ONSET_EVENTS = *VIEWED_EVENTS, "text"
"""Each of these begins a trial."""


class TimedEvent(NamedTuple):
    """An event and its end. One that does not last, such as a marker, ends as it begins."""

    event: LoggedEvent
    end_ms: float

    @property
    def duration_ms(self) -> float:
        """It is 0 for an image that was logged after the last sample."""
        return max(self.end_ms - self.event.time_ms, 0)


def time_events(events: Sequence[LoggedEvent], recording_end_ms: float) -> list[TimedEvent]:
    """Give each of `events`, which are in order of time, its end."""
    latest_first = []
    next_times_ms: dict[str, float] = {}
    for event in reversed(events):
        end_ms = event.time_ms
        if event.event in ENDED_BY:
            ends_ms = [next_times_ms[kind] for kind in ENDED_BY[event.event] if kind in next_times_ms]
            end_ms = min(ends_ms, default=recording_end_ms)
        latest_first.append(TimedEvent(event, end_ms))
        next_times_ms[event.event] = event.time_ms
    return latest_first[::-1]
