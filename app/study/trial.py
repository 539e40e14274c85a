"""A trial that another program showed, over the whole screen, and the events that log it."""

from app.storage.event_log import LoggedEvent
from app.study.stimulus import Stimulus
from calibration.screen import Screen


def trial_event(time_ms: float, name: str, condition: str, screen: Screen) -> LoggedEvent:
    """The start of a trial or, with an empty name, the end of the one before."""
    if not name:
        return LoggedEvent(time_ms, "trial_end")
    onset = Stimulus(name, screen.width_px, screen.height_px).onset(time_ms, screen)
    return onset._replace(event="trial", condition=condition)
