"""The one loop that collects frames while a target is on show."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from app.routines.glimpse import Glimpse
from app.routines.routine import Context, Routine
from calibration.learning.glide import GLIDE_MS, Glide, share_of_way
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.geometry import Array

ARRIVAL_MS = 800.0
"""The time that the eyes are given to reach a new target."""


class Watch(NamedTuple):
    """The frames that have been collected at one target."""

    glimpses: list[Glimpse]
    now_ms: float
    """The time of the latest frame, whether or not it showed a face."""

    @property
    def samples(self) -> list[CalibrationSample]:
        return [glimpse.sample for glimpse in self.glimpses]


def watch_target(
    target_px: Array, wait_ms: float, limit_ms: float, is_enough: Callable[[Watch], bool] = lambda watch: False
) -> Routine[Watch]:
    """Let `wait_ms` pass, then collect frames for `limit_ms`, or until `is_enough` says so."""
    glimpses: list[Glimpse] = []
    result = yield
    start_ms = result.frame.time_ms + wait_ms
    while result.frame.time_ms < start_ms:
        result = yield
    while True:
        glimpse = Glimpse.of(result, target_px)
        if glimpse:
            glimpses.append(glimpse)
        watch = Watch(glimpses, result.frame.time_ms)
        if watch.now_ms >= start_ms + limit_ms or is_enough(watch):
            return watch
        result = yield


def watch_glide(context: Context, start: Array, end: Array, screen: Screen, start_ms: float) -> Routine[Glide]:
    """Have the dot glide between two places, in shares of the screen, and collect the frames until it arrives."""
    context.show(end, "", GLIDE_MS)
    samples = []
    elapsed_ms = 0.0
    while elapsed_ms < GLIDE_MS:
        result = yield
        elapsed_ms = result.frame.time_ms - start_ms
        place = start + (end - start) * share_of_way(elapsed_ms / GLIDE_MS)
        context.tell_place(place)
        glimpse = Glimpse.of(result, place * screen.size_px)
        if glimpse and glimpse.eyes_open:
            samples.append(glimpse.sample)
    context.tell_place(end)
    return Glide(start * screen.size_px, end * screen.size_px, start_ms, samples)


def instruct(context: Context, instruction: str, reading_ms: float) -> Routine[None]:
    """Show some text by itself. None is on show beside a target, since it would draw the eyes away."""
    context.show(None, instruction, 0)
    yield from watch_target(np.zeros(2), wait_ms=reading_ms, limit_ms=0)
