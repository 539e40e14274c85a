"""The demo with no window: the session that the window drives, run as fast as it goes."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from app.live import events
from app.live.session import Session
from app.sources.demo import INTERVAL_MS, DemoCamera
from app.storage import paths
from app.study.plan import Plan
from app.tracking.tracker import Tracker
from calibration.profile import Profile
from models.network import load_network

Awaited = TypeVar("Awaited")


def run_demo(on_frame: Callable[[], None], model: Path | None) -> tuple[Profile, events.RecordingSaved]:
    camera = DemoCamera(paced=False)
    heard: dict[type, events.Event] = {}
    with closing(Tracker(load_network(model))) as tracker:
        session = Session(tracker, camera, lambda event: heard.update({type(event): event}))

        def run_until(kind: type[Awaited]) -> Awaited:
            while not isinstance(event := heard.get(kind), kind):
                session.step(camera.read())
                on_frame()
            return event

        session.calibrate(camera.screen)
        profile = run_until(events.Calibrated).profile
        session.accept(paths.profile_path("Demo without a window", simulated=True))
        for _ in range(round(500 / INTERVAL_MS)):  # The person is still looking at the last target.
            session.step(camera.read())
        session.record(
            Plan(paths.recordings_folder(), seconds=len(camera.scanpath) * INTERVAL_MS / 1000), camera.screen
        )
        return profile, run_until(events.RecordingSaved)
