"""A calibration that an Open Gaze client runs: its own targets, for its own fixed times."""

from collections.abc import Callable, Generator

import numpy as np

from app.live.events import TargetShown
from app.routines.calibration import WAIT
from app.routines.sequence import ARRIVAL_MS
from app.streams.open_gaze import OpenGazeServer
from app.streams.open_gaze_messages import calibration_result
from app.streams.requests import RemoteCalibration
from app.tracking.sample import FrameResult
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from models.network import GazeNetwork

MIN_HOLD_MS = 500.0
MAX_LOOKS_PER_TARGET = 40


def calibrate_for_client(
    asked: RemoteCalibration,
    server: OpenGazeServer,
    camera: str,
    network: GazeNetwork,
    show: Callable[[TargetShown], None],
) -> Generator[None, FrameResult, tuple[Profile, PersonModel]]:
    """Send it each frame until it returns. The client gets a result however it ends, or it would wait for ever."""
    screen, targets, validation = server.facts.screen, np.array(asked.targets), None
    delay_ms, looks = max(asked.delay_ms, ARRIVAL_MS), []
    try:
        for number, (x, y) in enumerate(asked.targets, 1):
            point, target_px, seen = {"PT": number, "CALX": x, "CALY": y}, np.array([x, y]) * screen.size_px, []
            show(TargetShown((x, y), f"Target {number} of {len(targets)}"))
            server.announce({"ID": "CALIB_START_PT", **point})
            start_ms = (yield).frame.time_ms + delay_ms
            while (now_ms := (tracked := (yield)).frame.time_ms) < start_ms + max(asked.hold_ms, MIN_HOLD_MS):
                if now_ms >= start_ms and tracked.face:
                    seen.append(CalibrationSample(now_ms, target_px, tracked.face))
            looks += seen[-MAX_LOOKS_PER_TARGET:]
            server.announce({"ID": "CALIB_RESULT_PT", **point})
        show(TargetShown(None, WAIT))
        person = PersonModel(looks, screen, network)
        server.facts.validation = validation = person.cross_validate(consecutive=True)
        return Profile(screen, camera, validation, looks), person
    finally:
        server.announce(calibration_result(targets, validation, screen))
