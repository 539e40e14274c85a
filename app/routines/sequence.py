"""Shows targets one after another, and keeps the frames in which the eyes had settled on each."""

from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from app.routines.glimpse import Glimpse
from app.routines.routine import Context, Routine
from app.routines.watch import ARRIVAL_MS, Watch, watch_glide, watch_target
from calibration.learning.glide import Glide
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

ARRIVAL_AFTER_GLIDE_MS = 250.0
HOLD_MS = 1000.0
"""How long the eyes must rest on a target. The frames of that time are the ones that are kept."""
PATIENCE_MS = 5000.0
"""A target moves on after this long, whatever the eyes do."""
MIN_OPEN_FRAMES = 4
MIN_OPEN_SHARE = 0.6
STEADY = np.radians(2.5)
"""The most that the gaze may drift while it holds, and the least that it must have moved after a long step."""
LONG_STEP = 0.3
"""A step between targets of this share of the screen's width always shows in the rough gaze."""
MAX_UNSEEN_IN_A_ROW = 3


class Followed(NamedTuple):
    """The frames of someone who followed some targets."""

    holds: list[list[Glimpse]]
    """Those at each target that was seen."""
    glides: list[Glide]

    @property
    def samples(self) -> list[CalibrationSample]:
        """Those of all the holds."""
        return [glimpse.sample for held in self.holds for glimpse in held]


class _Turn(NamedTuple):
    target: Array
    is_repeat: bool = False


class _Departure(NamedTuple):
    target: Array
    time_ms: float


class _Fixation(NamedTuple):
    target: Array
    rough_gaze: Array


def follow_targets(
    context: Context, targets: Iterable[Array], screen: Screen, glides: bool = False
) -> Routine[Followed]:
    """Show `targets`, in shares of the screen. If the dot `glides`, it goes slowly from each to the next.

    One on which the eyes do not settle is shown once more at the end. Some eyes never hold still, so that second try
    is taken as it is, and left to the robust fit.
    """
    waiting = deque(_Turn(target) for target in targets)
    followed = Followed(holds=[], glides=[])
    previous: _Fixation | None = None
    unseen_in_a_row = 0
    departure: _Departure | None = None
    while waiting:
        turn = waiting.popleft()
        if glides and departure and not turn.is_repeat:
            glide = yield from watch_glide(context, departure.target, turn.target, screen, departure.time_ms)
            followed.glides.append(glide)
            wait_ms = ARRIVAL_AFTER_GLIDE_MS
        else:
            context.show_dot(turn.target)
            wait_ms = ARRIVAL_MS
        has_settled = partial(_has_settled, target=turn.target, previous=previous)
        watch = yield from watch_target(turn.target * screen.size_px, wait_ms, PATIENCE_MS - ARRIVAL_MS, has_settled)
        departure = _Departure(turn.target, watch.now_ms)

        held = _held(watch)
        were_seen = _were_eyes_seen(held)
        unseen_in_a_row = 0 if were_seen else unseen_in_a_row + 1
        if unseen_in_a_row == MAX_UNSEEN_IN_A_ROW:
            raise UserError("The calibration stopped because your open eyes could not be seen.")
        if has_settled(watch) or (were_seen and turn.is_repeat):
            followed.holds.append(held)
            previous = _Fixation(turn.target, np.median(_open_gazes(held), axis=0))
        elif not turn.is_repeat:
            waiting.append(_Turn(turn.target, is_repeat=True))
    return followed


def _has_settled(watch: Watch, target: Array, previous: _Fixation | None) -> bool:
    """Whether open eyes have held still for `HOLD_MS`, and not where they were for the target before."""
    held = _held(watch)
    if not _were_eyes_seen(held) or watch.now_ms - watch.glimpses[0].sample.time_ms < HOLD_MS:
        return False
    early, late = (np.median(half, axis=0) for half in np.array_split(_open_gazes(held), 2))
    if previous:
        was_long_step = abs(target[0] - previous.target[0]) > LONG_STEP
        if was_long_step and np.linalg.norm(early - previous.rough_gaze) < STEADY:
            return False
    return bool(np.linalg.norm(late - early) < STEADY)


def _held(watch: Watch) -> list[Glimpse]:
    """The glimpses of the last `HOLD_MS`."""
    return [glimpse for glimpse in watch.glimpses if watch.now_ms - glimpse.sample.time_ms <= HOLD_MS]


def _were_eyes_seen(held: list[Glimpse]) -> bool:
    open_count = sum(glimpse.eyes_open for glimpse in held)
    return open_count >= max(MIN_OPEN_FRAMES, MIN_OPEN_SHARE * len(held))


def _open_gazes(held: list[Glimpse]) -> Array:
    return np.array([glimpse.rough_gaze for glimpse in held if glimpse.eyes_open])
