"""Shows targets one after another, and keeps the frames in which the eyes had settled on each."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from app.routines.routine import Context, Routine
from app.routines.watch import ARRIVAL_MS, Glimpse, Watch, watch_target
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

HOLD_MS = 1100.0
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


class Progress(NamedTuple):
    """Where a sequence has got to, for its caption."""

    number: int
    """The target on show, counted from 1."""
    total: int
    is_first: bool
    is_repeat: bool


class _Turn(NamedTuple):
    target: Array
    is_repeat: bool = False


class _Fixation(NamedTuple):
    target: Array
    rough_gaze: Array


def follow_targets(
    context: Context, targets: Iterable[Array], screen: Screen, caption: Callable[[Progress], str], lead_ms: float = 0.0
) -> Routine[list[Glimpse]]:
    """Show `targets`, in shares of the screen, with `lead_ms` of extra time for the first.

    One on which the eyes do not settle is shown once more at the end. Some eyes never hold still, so that second try
    is taken as it is, and left to the robust fit.
    """
    waiting = deque(_Turn(target) for target in targets)
    total = len(waiting)
    kept: list[Glimpse] = []
    previous: _Fixation | None = None
    unseen_in_a_row = 0
    is_first = True
    while waiting:
        turn = waiting.popleft()
        context.show(turn.target, caption(Progress(total - len(waiting), total, is_first, turn.is_repeat)))
        has_settled = partial(_has_settled, target=turn.target, previous=previous)
        wait_ms = ARRIVAL_MS + lead_ms if is_first else ARRIVAL_MS
        watch = yield from watch_target(turn.target * screen.size_px, wait_ms, PATIENCE_MS - ARRIVAL_MS, has_settled)
        is_first = False

        held = _held(watch)
        were_seen = _were_eyes_seen(held)
        unseen_in_a_row = 0 if were_seen else unseen_in_a_row + 1
        if unseen_in_a_row == MAX_UNSEEN_IN_A_ROW:
            raise UserError("The calibration stopped because your open eyes could not be seen.")
        if has_settled(watch) or (were_seen and turn.is_repeat):
            kept += held
            previous = _Fixation(turn.target, np.median(_open_gazes(held), axis=0))
        elif not turn.is_repeat:
            waiting.append(_Turn(turn.target, is_repeat=True))
    return kept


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
