"""Streaming without a window."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from app.live import commands, events
from app.live.session import Session
from app.sources.feed import Silence
from app.sources.frame import Frame
from app.sources.source import Source
from app.streams.hub import Streams
from app.tracking.tracker import Tracker
from calibration.screen import Screen
from models.errors import UserError, explain
from models.network import GazeNetwork


class Outlets(NamedTuple):
    """Which streams to switch on, and where their clients may record."""

    lsl: bool
    lsl_open_to_network: bool
    open_gaze_port: int | None
    study_folder: Path | None = None


def serve(
    source: Source,
    feed: Iterable[Frame | Silence],
    start: commands.UseProfile | Screen,
    network: GazeNetwork,
    outlets: Outlets,
    any_face: bool,
    say: Callable[[str], None],
) -> None:
    """Stream the gaze in a source's feed until that ends. What the user should know goes to `say`.

    It can `start` with a profile, or with only the screen on which a client will calibrate.
    """

    def tell(event: events.Event) -> None:
        if sentence := _describe(event):
            say(sentence)

    with (
        closing(Tracker(network)) as tracker,
        closing(Streams()) as streams,
        closing(Session(tracker, source, tell, streams, any_face)) as session,
    ):
        if isinstance(start, Screen):
            say(f"There is no gaze until a client calibrates, on a {start.resolution} screen unless it names another.")
            _switch_on(streams, outlets, start, say)
        else:
            session.handle(start)
            _switch_on(streams, outlets, start.profile.screen, say)
        unchecked = session.state.profile
        for item in feed:
            if isinstance(item, Frame) and unchecked:
                unchecked.check_frame_size(item.size)
                unchecked = None
            try:
                session.step(item)
            except (UserError, OSError) as error:  # A client's calibration or recording failed, and the gaze goes on.
                say(explain(error))


def _describe(event: events.Event) -> str:
    """It is empty for an event that is not worth a line."""
    match event:
        case events.ProfileChosen(name, profile) if profile:
            return f"Profile {name}: {profile.validation.describe()}"
        case events.RecordingStarted(plan=plan):
            return f"Recording {plan.participant}."
        case events.RecordingSaved(summary):
            return summary.describe()
        case events.Notice(message):
            return message
    return ""


def _switch_on(streams: Streams, outlets: Outlets, screen: Screen, say: Callable[[str], None]) -> None:
    streams.study_folder = outlets.study_folder
    streams.switch_open_gaze(outlets.open_gaze_port, screen)
    streams.switch_lsl(outlets.lsl, outlets.lsl_open_to_network)
    if streams.open_gaze:
        say(f"Open Gaze API on 127.0.0.1:{streams.open_gaze.port}")
    if streams.lsl:
        reach = "open to the network" if outlets.lsl_open_to_network else "on this machine only"
        say(f"LSL stream “Gaze Tracker”, {reach}")
