"""Streaming without a window."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from app.live import events
from app.live.session import Session
from app.sources.source import Source, paced
from app.streams.hub import Streams
from app.tracking.tracker import Tracker
from calibration.profile_file import load_profile
from models.errors import UserError
from models.geometry import Array, image_size
from models.network import load_network


class Outlets(NamedTuple):
    lsl: bool
    lsl_network: bool
    open_gaze_port: int | None


class _Seat(NamedTuple):
    name: str
    simulated: bool = False

    def show(self, target: Array | None) -> None:
        """A client draws its own targets."""


def serve(
    source: Source, path: Path, outlets: Outlets, model: Path | None, any_face: bool, say: Callable[[str], None]
) -> None:
    """Until the source ends, its time is up, or Ctrl+C."""

    def hear(event: events.Event) -> None:
        if isinstance(event, events.ProfileChosen) and event.profile:
            say(f"{event.name}: {event.profile.validation.verdict}, {event.profile.validation.describe_accuracy()}.")

    profile, first_ms = load_profile(path), None
    with closing(Tracker(load_network(model))) as tracker, closing(Streams()) as streams, suppress(KeyboardInterrupt):
        session = Session(tracker, _Seat(source.camera), hear, streams)
        session.any_face = any_face
        session.load(path)
        streams.switch_open_gaze(outlets.open_gaze_port, profile.screen)
        streams.switch_lsl(outlets.lsl, outlets.lsl_network)
        if streams.open_gaze:
            say(f"Open Gaze API on 127.0.0.1:{streams.open_gaze.port}")
        if streams.lsl:
            say(
                f"LSL stream “Gaze Tracker”, {'open to the network' if outlets.lsl_network else 'on this machine only'}"
            )
        for frame in source.frames if source.camera else paced(source.frames):
            if first_ms is None:
                first_ms = frame.time_ms
                profile.check_frame_size(image_size(frame.image))
            if source.seconds is not None and frame.time_ms - first_ms > 1000 * source.seconds:
                break
            try:
                session.step(frame)
            except UserError as error:  # A client's calibration failed, and the profile stays in use.
                say(str(error))
