"""A session with the demo's person calibrated, for benchmarks that start from there."""

from app.live.commands import AcceptCalibration, Calibrate
from app.live.session import Session
from app.sources.demo import DemoCamera
from app.storage.paths import profile_path
from app.streams.hub import Streams
from app.tracking.tracker import Tracker

PROFILE_NAME = "Benchmark"


def calibrated_session(tracker: Tracker, camera: DemoCamera, streams: Streams) -> Session:
    """A session that is tracking. It leaves no saved profile behind."""
    session = Session(tracker, camera, lambda event: None, streams)
    session.handle(Calibrate(camera.screen))
    while session.state.candidate is None:
        session.step(camera.read())
    session.handle(AcceptCalibration(PROFILE_NAME))
    profile_path(PROFILE_NAME, simulated=True).unlink()
    return session
