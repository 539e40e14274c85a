"""A session with the demo's person calibrated, for benchmarks that start from there."""

from pathlib import Path

from app.live import events
from app.live.session import Session
from app.sources.demo import DemoCamera
from app.streams.hub import Streams
from app.tracking.tracker import Tracker


def calibrated_session(tracker: Tracker, camera: DemoCamera, streams: Streams, folder: Path) -> Session:
    """Its profile is saved in `folder` as demo.gazeprofile."""
    heard: set[type] = set()
    session = Session(tracker, camera, lambda event: heard.add(type(event)), streams)
    session.calibrate(camera.screen)
    while events.Calibrated not in heard:
        session.step(camera.read())
    session.accept(folder / "demo.gazeprofile")
    return session
