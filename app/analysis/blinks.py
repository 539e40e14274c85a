"""Finds blinks: runs of samples that the tracker marked as blinking."""

from dataclasses import dataclass

import numpy as np

from app.analysis.spans import Spans
from app.storage.gaps import durations_ms, follows_on
from app.storage.recording import Recording
from app.storage.table_writer import Table
from models.geometry import Array

MIN_BLINK_MS = 50.0
"""Longer than one frame at 30 Hz, since the tracker also marks the first frame of a glance down as blinking."""


@dataclass(frozen=True, eq=False)
class Blinks:
    """When the eyes were shut, in order of time."""

    start_ms: Array
    """(blinks,)"""
    duration_ms: Array
    """(blinks,)"""

    def __len__(self) -> int:
        return len(self.start_ms)

    def table(self) -> Table:
        """A row for each blink, to a tenth of a millisecond."""
        rows = np.column_stack([self.start_ms, self.duration_ms])
        return Table(("start_ms", "duration_ms"), rows.round(1).tolist())


def find_blinks(recording: Recording) -> Blinks:
    """The blinks in a recording. None spans a gap."""
    times_ms = recording.times_ms
    runs = _blinking_runs(times_ms, recording.blinking)
    duration_ms = runs.duration_ms(times_ms, durations_ms(times_ms))
    is_long_enough = duration_ms >= MIN_BLINK_MS
    return Blinks(times_ms[runs.first[is_long_enough]], duration_ms[is_long_enough])


def _blinking_runs(times_ms: Array, blinking: Array) -> Spans:
    pair_in_one_run = blinking[:-1] & blinking[1:] & follows_on(times_ms)  # (samples − 1,)
    is_first = blinking & ~np.append(False, pair_in_one_run)
    is_last = blinking & ~np.append(pair_in_one_run, False)
    return Spans(first=np.flatnonzero(is_first), after_last=np.flatnonzero(is_last) + 1)
