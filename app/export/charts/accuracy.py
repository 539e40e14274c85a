"""Each recording's accuracy over time, laid out for the report to draw."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from app.analysis.viewings import AnalysedRecording
from models.geometry import Array

PLOT_SIZE = np.array([400, 120])
MIN_TOP_DEG = 4
HEADROOM = 1.5
MAX_DOTS = 300


class AccuracyChart(NamedTuple):
    """Points are in the plot's own units, from its top left."""

    participant: str
    recording: str
    seconds: float
    top_deg: int
    line: Array
    """(n, 2): the running accuracy, as steps."""
    dots: Array
    """(n, 2): single looks' errors. Any that are off the scale lie at its top."""
    kinds: str
    """What the looks were, such as "5 dot, 12 cross"."""


def chart_accuracy(analysed: AnalysedRecording) -> AccuracyChart | None:
    """None if the recording has no running accuracy. Looks from before or after it lie at its ends."""
    recording = analysed.recording
    running = [look for look in recording.looks if math.isfinite(look.accuracy_deg)]
    if not running:
        return None
    length_ms = max(recording.times_ms.max(initial=0), 1)
    top_deg = max(MIN_TOP_DEG, math.ceil(HEADROOM * max(look.accuracy_deg for look in running)))

    def place(times_ms: list[float], errors_deg: list[float]) -> Array:
        shares = np.column_stack([np.array(times_ms) / length_ms, 1 - np.array(errors_deg) / top_deg])
        return np.nan_to_num(shares).clip(0, 1) * PLOT_SIZE

    starts_ms = [look.time_ms for look in running]
    ends_ms = [*starts_ms[1:], length_ms]
    step_times_ms = np.column_stack([starts_ms, ends_ms]).ravel().tolist()
    step_errors_deg = np.repeat([look.accuracy_deg for look in running], 2).tolist()
    shown = recording.looks[:: math.ceil(len(recording.looks) / MAX_DOTS)]
    counts = Counter(look.kind for look in recording.looks)
    return AccuracyChart(
        participant=analysed.participant,
        recording=recording.folder.resolve().name,
        seconds=length_ms / 1000,
        top_deg=top_deg,
        line=place(step_times_ms, step_errors_deg),
        dots=place([look.time_ms for look in shown], [look.error_deg for look in shown]),
        kinds=", ".join(f"{count} {kind}" for kind, count in counts.most_common()),
    )
