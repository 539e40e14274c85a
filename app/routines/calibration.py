"""A live calibration, from its first target to its verdict."""

import numpy as np

from app.routines.check import Findings
from app.routines.glimpse import looks_at_dots
from app.routines.routine import Context, Routine
from app.routines.sequence import follow_targets
from app.routines.watch import ARRIVAL_MS, instruct, watch_target
from calibration.fitted import Calibration
from calibration.layout import CENTRE, CLOSING_TARGETS, LAYOUTS, VALIDATION_TARGETS
from calibration.learning.glide import looks_along
from calibration.learning.learner import Learner
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.geometry import Array

INSTRUCTION = "Follow the dot with your eyes, and look at its centre when it stops."
MOVE_HEAD = "Next, keep looking at the dot while you slowly turn, nod and lean your head."
VALIDATE = "Look at five more dots, which check the result."
READING_MS = 2500.0
SHORT_READING_MS = 1500.0
MOVING_MS = 10_000
MOVING_INTERVAL_MS = 90
"""While the head moves, frames are kept no closer together than this."""
SAME_PLACE_PX = 1
"""Targets that have been through millimetres and back are this near to where they were."""


def calibrate(context: Context, screen: Screen, points: int, moving_head: bool) -> Routine[Calibration]:
    """Show a layout's targets, show again any that disagree with the others, and validate the fit at new ones."""
    yield from instruct(context, INSTRUCTION, READING_MS)
    followed = yield from follow_targets(context, LAYOUTS[points], screen, glides=True)
    context.ask_to_wait()
    samples = followed.samples
    person = PersonModel(samples, screen, context.network)

    outliers_px = person.mapper.outlier_targets_px
    if len(outliers_px):
        samples = [sample for sample in samples if not _is_among(sample.target_px, outliers_px)]
        again = yield from follow_targets(context, outliers_px / screen.size_px, screen)
        samples += again.samples
    if moving_head:
        samples += yield from _collect_while_head_moves(context, screen)
    if len(outliers_px) or moving_head:
        context.ask_to_wait()
        person = PersonModel(samples, screen, context.network)

    glide_looks = looks_along(followed.glides, person)
    person.adapt_network(glide_looks)
    person.mapper = Learner(person, glide_looks).mapper
    dot_looks, validation = yield from validate(context, person, VALIDATION_TARGETS)
    assert validation, "Validating gives a validation or raises."
    profile = Profile(screen, context.camera_name, validation, samples, looks=glide_looks + dot_looks)
    return Calibration.of(profile, person)


def validate(context: Context, person: PersonModel, targets: Array = CLOSING_TARGETS) -> Routine[Findings]:
    """Measure the accuracy at targets that no calibration uses. Only then may they be learned from."""
    yield from instruct(context, VALIDATE, SHORT_READING_MS)
    followed = yield from follow_targets(context, targets, person.mapper.screen)
    context.ask_to_wait()
    return Findings(looks_at_dots(followed.holds), person.validate(followed.samples, len(targets)))


def _collect_while_head_moves(context: Context, screen: Screen) -> Routine[list[CalibrationSample]]:
    yield from instruct(context, MOVE_HEAD, READING_MS)
    context.show_dot(CENTRE)
    watch = yield from watch_target(CENTRE * screen.size_px, ARRIVAL_MS, limit_ms=MOVING_MS)
    kept: list[CalibrationSample] = []
    for sample in watch.samples:
        if not kept or sample.time_ms - kept[-1].time_ms >= MOVING_INTERVAL_MS:
            kept.append(sample)
    return kept


def _is_among(target_px: Array, others_px: Array) -> bool:
    return bool(np.linalg.norm(others_px - target_px, axis=1).min() <= SAME_PLACE_PX)
