"""A live calibration from first target to verdict."""

from collections.abc import Callable, Generator, Iterable

import numpy as np

from app.live.events import TargetShown
from app.routines.sequence import READING_MS, TargetSequence
from app.tracking.sample import FrameResult
from calibration.layout import CENTRE, LAYOUTS, VALIDATION_TARGETS
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.geometry import Array
from models.network import GazeNetwork

INSTRUCTION = "Look at the centre of each dot until it moves on. Keep your head comfortably still."
AGAIN, WAIT = "Once more", "One moment…"
MOVE_HEAD = "Keep looking at the dot while you slowly turn, nod and lean your head."
MOVING_MS = 10_000
MOVING_INTERVAL_MS = 90


def calibrate_live(
    screen: Screen,
    camera: str,
    network: GazeNetwork,
    show: Callable[[TargetShown], None],
    points: int,
    moving_head: bool,
) -> Generator[None, FrameResult, tuple[Profile, PersonModel]]:
    """Send it each frame until it returns."""
    looks = yield from _collect(LAYOUTS[points], screen, show, "Target", READING_MS)
    person = PersonModel(looks, screen, network)
    if len(strays_px := person.mapper.outlier_targets_px):
        looks = [look for look in looks if np.linalg.norm(strays_px - look.target_px, axis=1).min() > 1]
        looks += yield from _collect(strays_px / screen.size_px, screen, show, f"{AGAIN}:")
    if moving_head:
        show(TargetShown((CENTRE[0], CENTRE[1]), MOVE_HEAD))
        looks += yield from _follow_head(CENTRE * screen.size_px)
    if moving_head or len(strays_px):
        show(TargetShown(None, WAIT))
        person = PersonModel(looks, screen, network)
    validation = yield from validate_live(person, np.zeros(2), show, READING_MS * moving_head)
    return Profile(screen, camera, validation, looks), person


def validate_live(
    person: PersonModel, drift_px: Array, show: Callable[[TargetShown], None], lead_ms: float
) -> Generator[None, FrameResult, Validation]:
    looks = yield from _collect(VALIDATION_TARGETS, person.mapper.screen, show, "Check", lead_ms)
    return person.validate(looks, len(VALIDATION_TARGETS), drift_px)


def _collect(
    targets: Iterable[Array], screen: Screen, show: Callable[[TargetShown], None], caption: str, lead_ms: float = 0.0
) -> Generator[None, FrameResult, list[CalibrationSample]]:
    routine = TargetSequence(targets, screen, lead_ms)
    while (target := routine.target) is not None:
        progress = AGAIN if routine.is_repeat else f"{caption} {routine.done + 1} of {routine.total}"
        show(TargetShown((target[0], target[1]), INSTRUCTION if lead_ms else progress))
        lead_ms = 0.0
        while not routine.feed((yield)):
            pass
    show(TargetShown(None, WAIT))
    return routine.samples


def _follow_head(target_px: Array) -> Generator[None, FrameResult, list[CalibrationSample]]:
    looks: list[CalibrationSample] = []
    due_ms = start_ms = (yield).frame.time_ms + 2 * READING_MS
    while (now_ms := (tracked := (yield)).frame.time_ms) < start_ms + MOVING_MS:
        if tracked.face and now_ms >= due_ms:
            looks.append(CalibrationSample(now_ms, target_px, tracked.face))
            due_ms = now_ms + MOVING_INTERVAL_MS
    return looks
