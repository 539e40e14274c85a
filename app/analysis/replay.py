"""What to draw of a stimulus and the gaze on it, whole or up to a moment."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from app.analysis.heatmap import Heatmap
from app.analysis.pictures import backdrop
from app.analysis.timed_points import TimedPoints
from app.analysis.viewings import Viewing
from app.study.stimulus import Stimulus
from models.geometry import Array, Image

COLOURS = "#2f62d9", "#d9730d", "#1a9e77", "#c2398f", "#7a4fd0", "#8a7a00", "#0e9bb8", "#c9352b"
"""One for each participant, in turn."""
MAX_SCANPATH_FIXATIONS = 40
"""More would hide the picture, so only the latest are drawn."""
ONE_SECOND_RADIUS = 0.02
"""The radius of a fixation that lasts a second, as a share of the stimulus's longer side."""
MAX_DRAWN_DURATION_MS = 2000
"""A fixation's circle has an area in proportion to its duration, up to this."""
ROUNDING_MS = 1e-6
"""Rounding can end a sample this much before the next one starts."""


class Scanpath(NamedTuple):
    """One viewing's latest fixations as circles, in the stimulus's own pixels."""

    colour: str
    centres_px: Array
    """(fixations, 2)"""
    radii_px: Array
    """(fixations,)"""
    gaze_px: Array | None
    """Where the gaze is at this moment. It is None in a blink or a gap, and after the end."""


class Replay:
    """Viewings of one stimulus, played side by side from their onsets. Its pictures are `longer_side_px` long."""

    def __init__(self, stimulus: Stimulus, viewings: Sequence[Viewing], longer_side_px: int) -> None:
        self.stimulus = stimulus
        self.backdrop = backdrop(stimulus, longer_side_px)
        self.length_ms = max(viewing.length_ms for viewing in viewings)
        self.colours = assign_colours(viewings)
        self._viewings = viewings

    def heatmap(self, time_ms: float = np.inf) -> Image:
        """The stimulus in BGR, under the heatmap of the gaze so far."""
        so_far = [viewing.until(time_ms) for viewing in self._viewings]
        return Heatmap.of(so_far, self.stimulus.size_px).over(self.backdrop)

    def scanpaths(self, time_ms: float = np.inf) -> list[Scanpath]:
        """The scanpath of each viewing so far."""
        return trace_scanpaths(self.stimulus, self._viewings, time_ms)


def assign_colours(viewings: Sequence[Viewing]) -> dict[str, str]:
    """A colour for each participant, in the order of their first viewings."""
    participants = dict.fromkeys(viewing.participant for viewing in viewings)
    return dict(zip(participants, cycle(COLOURS)))


def trace_scanpaths(stimulus: Stimulus, viewings: Sequence[Viewing], time_ms: float = np.inf) -> list[Scanpath]:
    """The scanpath of each viewing up to `time_ms`, in the colours of `assign_colours`."""
    colours = assign_colours(viewings)
    one_second_radius_px = stimulus.size_px.max() * ONE_SECOND_RADIUS
    scanpaths = []
    for viewing in viewings:
        latest = viewing.fixations.started_by(time_ms)[-MAX_SCANPATH_FIXATIONS:]
        drawn_s = np.minimum(latest.duration_ms, MAX_DRAWN_DURATION_MS) / 1000
        scanpath = Scanpath(
            colour=colours[viewing.participant],
            centres_px=latest.points_px,
            radii_px=one_second_radius_px * np.sqrt(drawn_s),
            gaze_px=_gaze_at(viewing.samples, time_ms),
        )
        scanpaths.append(scanpath)
    return scanpaths


def _gaze_at(samples: TimedPoints, time_ms: float) -> Array | None:
    latest = samples.started_by(time_ms)[-1:]
    if len(latest) and latest.has_gaze[0] and time_ms < latest.end_ms[0] + ROUNDING_MS:
        return latest.points_px[0]
    return None
