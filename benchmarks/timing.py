"""The one stopwatch, for our tracker and the peers."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

FRAMES = 600
TURN_FRAMES = 30
"""The trackers take turns this often, so that a shared machine's slow spells fall on all of them alike."""


class FrameTime(NamedTuple):
    """What one frame costs. Both are means, so that work which is done on some frames only is counted."""

    wall_ms: float
    processor_ms: float
    """Over all threads."""


def time_frames(track: Callable[[Any], object], frames: Iterable[Any]) -> FrameTime:
    """Time `track` on each frame."""
    wall_s = []
    processor_s = []
    for frame in frames:
        wall_start_s = time.perf_counter()
        processor_start_s = time.process_time()
        track(frame)
        wall_s.append(time.perf_counter() - wall_start_s)
        processor_s.append(time.process_time() - processor_start_s)
    return FrameTime(1000 * fmean(wall_s), 1000 * fmean(processor_s))


def print_header(*columns: str) -> None:
    """Begin a Markdown table."""
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: str) -> None:
    """Add a row to it at once, since the next may take minutes."""
    print(f"| {' | '.join(cells)} |", flush=True)


def time_command(*words: object) -> float:
    """The seconds that gaze-tracker takes with these words, from start to exit."""
    start_s = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("gaze-tracker"), *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - start_s
