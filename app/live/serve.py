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
from models.errors import UserError
from models.network import GazeNetwork


class Outlets(NamedTuple):
    """Which streams to switch on."""

    lsl: bool
    lsl_open_to_network: bool
    open_gaze_port: int | None


def serve(
    source: Source,
    feed: Iterable[Frame | Silence],
    profile_path: Path,
    network: GazeNetwork,
    outlets: Outlets,
    any_face: bool,
    say: Callable[[str], None],
) -> None:
    """Stream the gaze in a source's feed until that ends. What the user should know goes to `say`."""

    def tell_of_profile(event: events.Event) -> None:
        if isinstance(event, events.ProfileChosen) and event.profile:
            say(f"Profile {event.name}: {event.profile.validation.describe()}")

    with (
        closing(Tracker(network)) as tracker,
        closing(Streams()) as streams,
        closing(Session(tracker, source, tell_of_profile, streams, any_face)) as session,
    ):
        session.handle(commands.LoadProfile(profile_path))
        profile = session.state.profile
        assert profile, "Loading gives a profile or raises."
        _switch_on(streams, outlets, profile.screen, say)
        has_checked_size = False
        for item in feed:
            if isinstance(item, Frame) and not has_checked_size:
                profile.check_frame_size(item.size)
                has_checked_size = True
            try:
                session.step(item)
            except UserError as error:  # A client's calibration failed, and the profile stays in use.
                say(str(error))


def _switch_on(streams: Streams, outlets: Outlets, screen: Screen, say: Callable[[str], None]) -> None:
    streams.switch_open_gaze(outlets.open_gaze_port, screen)
    streams.switch_lsl(outlets.lsl, outlets.lsl_open_to_network)
    if streams.open_gaze:
        say(f"Open Gaze API on 127.0.0.1:{streams.open_gaze.port}")
    if streams.lsl:
        reach = "open to the network" if outlets.lsl_open_to_network else "on this machine only"
        say(f"LSL stream “Gaze Tracker”, {reach}")
