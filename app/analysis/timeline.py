"""How long each of a recording's events lasts. The log has only the times at which they begin."""

from collections.abc import Sequence
from typing import NamedTuple

from app.storage.event_log import LoggedEvent

LASTING_EVENTS = "stimulus", "cross"
"""These put something on the screen, which stays until the next of the `SCREEN_CHANGES`."""
SCREEN_CHANGES = "stimulus", "cross", "stimulus_end"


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
    next_change_ms = recording_end_ms
    for event in reversed(events):
        end_ms = next_change_ms if event.event in LASTING_EVENTS else event.time_ms
        latest_first.append(TimedEvent(event, end_ms))
        if event.event in SCREEN_CHANGES:
            next_change_ms = event.time_ms
    return latest_first[::-1]
