"""A live calibration from first target to verdict."""

from collections.abc import Callable, Generator, Iterable
from datetime import datetime

import numpy as np

from app.events import TargetShown
from app.routine import READING_MS, Routine
from app.tracker import Tracked
from calibration.layout import CALIBRATION_TARGETS, VALIDATION_TARGETS
from calibration.mapper import Mapper
from calibration.profile import Look, Profile
from calibration.screen import Screen
from models.geometry import Array
from models.network import GazeNetwork

Procedure = Generator[None, Tracked, tuple[Profile, Mapper]]
"""Send it each frame until it returns."""

INSTRUCTION = "Look at the centre of each dot until it moves on. Keep your head comfortably still."
AGAIN = "Once more"


def calibrate_live(screen: Screen, camera: str, network: GazeNetwork, show: Callable[[TargetShown], None]) -> Procedure:
    def collect(targets: Iterable[Array], caption: str, lead_ms: float = 0.0) -> Generator[None, Tracked, list[Look]]:
        routine = Routine(targets, screen, lead_ms)
        while (target := routine.target) is not None:
            progress = AGAIN if routine.is_repeat else f"{caption} {routine.done + 1} of {routine.total}"
            show(TargetShown((target[0], target[1]), INSTRUCTION if lead_ms else progress))
            lead_ms = 0.0
            while not routine.feed((yield)):
                pass
        show(TargetShown(None, "One moment…"))
        return routine.looks

    looks = yield from collect(CALIBRATION_TARGETS, "Target", READING_MS)
    mapper = Mapper(looks, screen, network)
    if len(strays_px := mapper.calibrator.stray_targets_px):
        looks = [look for look in looks if np.linalg.norm(strays_px - look.target_px, axis=1).min() > 1]
        looks += yield from collect(strays_px / screen.size_px, f"{AGAIN}:")
        mapper = Mapper(looks, screen, network)
    validation = mapper.validate((yield from collect(VALIDATION_TARGETS, "Check")), len(VALIDATION_TARGETS))
    return Profile(datetime.now().astimezone(), screen, camera, validation, looks), mapper
