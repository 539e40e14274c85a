"""A live calibration, from its first target to its verdict."""

from collections.abc import Iterable

import numpy as np

from app.routines.routine import Context, Routine
from app.routines.sequence import Progress, follow_targets
from app.routines.watch import READING_MS, watch_target
from calibration.fitted import Calibration
from calibration.layout import CENTRE, LAYOUTS, VALIDATION_TARGETS
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.geometry import Array

INSTRUCTION = "Look at the centre of each dot until it moves on. Keep your head comfortably still."
AGAIN = "Once more"
MOVE_HEAD = "Keep looking at the dot while you slowly turn, nod and lean your head."
MOVING_MS = 10_000
MOVING_INTERVAL_MS = 90
"""While the head moves, frames are kept no closer together than this."""


def calibrate(context: Context, screen: Screen, points: int, moving_head: bool) -> Routine[Calibration]:
    """Show a layout's targets, show again any that disagree with the others, and validate the fit at new ones."""
    samples = yield from _collect(context, LAYOUTS[points], screen, "Target", instructs=True)
    person = PersonModel(samples, screen, context.network)

    outliers_px = person.mapper.outlier_targets_px
    if len(outliers_px):
        samples = [sample for sample in samples if not _is_among(sample.target_px, outliers_px)]
        samples += yield from _collect(context, outliers_px / screen.size_px, screen, f"{AGAIN}:", instructs=False)
    if moving_head:
        samples += yield from _collect_while_head_moves(context, screen)
    if len(outliers_px) or moving_head:
        person = PersonModel(samples, screen, context.network)

    validation = yield from validate(context, person, drift_px=np.zeros(2), instructs=moving_head)
    return Calibration(Profile(screen, context.camera_name, validation, samples), person)


def validate(context: Context, person: PersonModel, drift_px: Array, instructs: bool = True) -> Routine[Validation]:
    """Measure the accuracy at targets that no calibration uses, with `drift_px` added to every point."""
    samples = yield from _collect(context, VALIDATION_TARGETS, person.mapper.screen, "Check", instructs)
    return person.validate(samples, len(VALIDATION_TARGETS), drift_px)


def _collect(
    context: Context, targets: Iterable[Array], screen: Screen, label: str, instructs: bool
) -> Routine[list[CalibrationSample]]:
    """Follow targets that are counted under `label`. If it `instructs`, the first has the instruction instead."""

    def caption(progress: Progress) -> str:
        if instructs and progress.is_first:
            return INSTRUCTION
        return AGAIN if progress.is_repeat else f"{label} {progress.number} of {progress.total}"

    glimpses = yield from follow_targets(context, targets, screen, caption, READING_MS if instructs else 0.0)
    context.ask_to_wait()
    return [glimpse.sample for glimpse in glimpses]


def _collect_while_head_moves(context: Context, screen: Screen) -> Routine[list[CalibrationSample]]:
    context.show(CENTRE, MOVE_HEAD)
    watch = yield from watch_target(CENTRE * screen.size_px, wait_ms=2 * READING_MS, limit_ms=MOVING_MS)
    context.ask_to_wait()
    kept: list[CalibrationSample] = []
    for sample in watch.samples:
        if not kept or sample.time_ms - kept[-1].time_ms >= MOVING_INTERVAL_MS:
            kept.append(sample)
    return kept


def _is_among(target_px: Array, others_px: Array) -> bool:
    """To within a pixel, since the others have been through millimetres and back."""
    return bool(np.linalg.norm(others_px - target_px, axis=1).min() <= 1)
