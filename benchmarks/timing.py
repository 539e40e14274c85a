"""The one stopwatch, for our tracker and the peers."""

import time
from collections.abc import Callable, Iterable
from statistics import fmean, median
from typing import Any

FRAMES = 300


def time_frames(track: Callable[[Any], object], frames: Iterable[Any]) -> tuple[float, float]:
    """The median wall time and the mean processor time, over all threads, in milliseconds."""
    wall, processor = [], []
    for frame in frames:
        wall_start, processor_start = time.perf_counter(), time.process_time()
        track(frame)
        wall.append(time.perf_counter() - wall_start)
        processor.append(time.process_time() - processor_start)
    return 1000 * median(wall), 1000 * fmean(processor)
