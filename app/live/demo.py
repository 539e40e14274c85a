"""The demo with no window: the session that the window drives, run as fast as it goes."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from app.analysis.summary import RecordingSummary
from app.live import commands, events
from app.live.session import Session
from app.routines.quick_check import QUICK_CHECK
from app.sources.demo import INTERVAL_MS, DemoCamera
from app.storage.paths import recordings_folder
from app.streams.hub import Streams
from app.study.plan import Plan
from app.tracking.tracker import Tracker
from calibration.validation.result import Validation
from models.network import GazeNetwork

LOOK_AWAY_FRAMES = 15
"""After the calibration, the person is given this long to leave its last target."""


class DemoResult(NamedTuple):
    """How the simulated person's calibration and recording went."""

    validation: Validation
    recording: RecordingSummary
    after_shifting: events.Checked
    """The quick check after they had shifted in their seat."""


def run_demo(network: GazeNetwork, on_frame: Callable[[], None]) -> DemoResult:
    """Calibrate the simulated person, record one loop of their scanpath, and check them after they shift."""
    camera = DemoCamera(paced=False)
    latest_events: dict[type, events.Event] = {}

    def remember(event: events.Event) -> None:
        latest_events[type(event)] = event

    with closing(Tracker(network)) as tracker, closing(Session(tracker, camera, remember, Streams())) as session:

        def run_until[Awaited](kind: type[Awaited]) -> Awaited:
            while not isinstance(event := latest_events.get(kind), kind):
                session.step(camera.read())
                on_frame()
            return event

        session.handle(commands.Calibrate(camera.screen))
        calibrated = run_until(events.Calibrated)
        session.handle(commands.AcceptCalibration("Demo without a window"))
        for _ in range(LOOK_AWAY_FRAMES):
            session.step(camera.read())
        plan = Plan(recordings_folder(), seconds=len(camera.scanpath) * INTERVAL_MS / 1000)
        session.handle(commands.StartRecording(plan, camera.screen))
        saved = run_until(events.RecordingSaved)
        camera.shift_in_seat()
        session.handle(commands.RunCheck(QUICK_CHECK))
        checked = run_until(events.Checked)
    return DemoResult(calibrated.profile.validation, saved.summary, checked)
