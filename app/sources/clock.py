"""The clock that stamps live frames and events."""

import sys
import time


def now_ms() -> float:
    """The time since some fixed moment. It runs on while the machine sleeps, so that sleep leaves a gap."""
    if sys.platform == "linux":
        return 1000 * time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return 1000 * time.clock_gettime(time.CLOCK_MONOTONIC)
    return 1000 * time.perf_counter()
