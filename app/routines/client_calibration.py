"""A calibration that an Open Gaze client runs: its own targets, for its own fixed times."""

import numpy as np

from app.routines.routine import Context, Routine
from app.routines.watch import ARRIVAL_MS, watch_target
from app.streams.open_gaze.server import OpenGazeServer
from app.streams.requests import CalibrationRequest
from calibration.fitted import Calibration
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample

MIN_HOLD_MS = 400.0
MIN_TURN_MS = 1000.0
MAX_SAMPLES_PER_TARGET = 40


def calibrate_for_client(context: Context, request: CalibrationRequest, server: OpenGazeServer) -> Routine[Calibration]:
    """Tell the clients of each target in turn. They get a result however it ends, or they would wait for ever.

    PsychoPy draws the targets by its own clock, so each turn is timed from the start, and no lateness adds up.
    """
    screen = server.facts.screen
    turn_ms = max(request.delay_ms + max(request.hold_ms, MIN_HOLD_MS), MIN_TURN_MS)
    arrival_ms = max(request.delay_ms, min(ARRIVAL_MS, turn_ms - MIN_HOLD_MS))
    samples: list[CalibrationSample] = []
    validation = None
    try:
        first = yield
        start_ms = first.frame.time_ms
        now_ms = start_ms
        for number, target in enumerate(np.array(request.targets), start=1):
            context.show_dot(target)
            server.announce_target("CALIB_START_PT", number, target)
            wait_ms = start_ms + (number - 1) * turn_ms + arrival_ms - now_ms
            watch = yield from watch_target(target * screen.size_px, wait_ms, limit_ms=turn_ms - arrival_ms)
            now_ms = watch.now_ms
            samples += watch.samples[-MAX_SAMPLES_PER_TARGET:]
            server.announce_target("CALIB_RESULT_PT", number, target)
        context.ask_to_wait()
        person = PersonModel(samples, screen, context.network)
        person.adapt_network()
        validation = person.cross_validate(consecutive=True)
        return Calibration.of(Profile(screen, context.camera_name, validation, samples), person)
    finally:
        server.announce_result(request, validation)
