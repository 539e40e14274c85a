"""The measures that are averaged over participants, and their value in each trial."""

from typing import NamedTuple

import numpy as np

from app.analysis.looks import Looks, Subset
from models.geometry import Array


class Measure(NamedTuple):
    """One measure of an area."""

    name: str
    """As tables give it."""
    title: str
    unit: str = ""
    decimals: int = 0

    @property
    def heading(self) -> str:
        """Its title with its unit."""
        return f"{self.title}, {self.unit}" if self.unit else self.title


GAZE_SHARE = Measure("gaze_percent", "Share of gaze", "%", decimals=1)
"""Findings are stated in this one. Unlike dwell, it loses nothing to blinks or to the edges of fixations."""
LOOKED = Measure("looked_percent", "Looked", "%")
DWELL = Measure("dwell_ms", "Dwell", "ms")
MEASURES = (
    GAZE_SHARE,
    LOOKED,
    DWELL,
    Measure("dwell_percent", "Dwell", "%", decimals=1),
    Measure("time_to_first_fixation_ms", "First fixation", "ms"),
    Measure("fixation_count", "Fixations", decimals=1),
    Measure("visits", "Visits", decimals=1),
    Measure("clicks", "Clicks", decimals=2),
)


def measure_trials(subset: Subset, looks: Looks) -> Array:
    """The `MEASURES` in each viewing (viewings, measures). Those of fixations are NaN if it has none at all."""
    shown_ms = np.where(subset.shown_ms > 0, subset.shown_ms, np.nan)
    tracked_ms = np.where(subset.tracked_ms > 0, subset.tracked_ms, np.nan)
    of_fixations = np.column_stack(
        [
            100 * looks.has_looked,
            looks.dwell_ms,
            100 * looks.dwell_ms / shown_ms,
            looks.time_to_first_fixation_ms,
            looks.fixation_count,
            looks.visits,
        ]
    )
    of_fixations[subset.fixated_ms == 0] = np.nan
    return np.column_stack([100 * looks.gaze_ms / tracked_ms, of_fixations, looks.clicks])
