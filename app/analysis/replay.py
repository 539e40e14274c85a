"""A stimulus with the gaze on it, whole or up to a moment."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from app.analysis.heatmap import Heatmap
from app.analysis.viewings import Viewing
from app.study.stimulus import Stimulus
from models.geometry import Array, Image

BARE_SCREEN_GREY = 60
SCANPATH_FIXATIONS = 40
"""More would hide the picture, so only the latest are drawn."""
COLOURS = "#2f62d9", "#d9730d", "#1a9e77", "#c2398f", "#7a4fd0", "#8a7a00", "#0e9bb8", "#c9352b"
"""One for each participant, in turn."""


def backdrop(stimulus: Stimulus, longest_px: int) -> Image:
    """BGR. Plain for the bare screen, or where a recording has lost its picture."""
    width, height = np.ceil(stimulus.size_px * longest_px / stimulus.size_px.max()).astype(int)
    if stimulus.picture:
        with suppress(OSError, cv2.error):
            if (image := cv2.imdecode(np.fromfile(stimulus.picture, np.uint8), cv2.IMREAD_COLOR)) is not None:
                return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    return np.full((height, width, 3), BARE_SCREEN_GREY, np.uint8)


def fixation_radius_px(duration_ms: float, stimulus: Stimulus) -> float:
    """A circle's area shows its duration, up to two seconds."""
    return stimulus.size_px.max() * 0.02 * np.sqrt(min(duration_ms, 2000) / 1000)


class Trail(NamedTuple):
    colour: str
    fixations: Array
    gaze_px: Array | None


class Replay:
    def __init__(self, stimulus: Stimulus, viewings: Sequence[Viewing], longest_px: int) -> None:
        self.stimulus, self._viewings, self.backdrop = stimulus, viewings, backdrop(stimulus, longest_px)
        self.length_ms = max(viewing.length_ms for viewing in viewings)
        names = dict.fromkeys(viewing.participant for viewing in viewings)
        self.colours = {name: COLOURS[number % len(COLOURS)] for number, name in enumerate(names)}

    def heatmap(self, time_ms: float = np.inf) -> Image:
        so_far = []
        for viewing in self._viewings:
            rows = slice(np.searchsorted(viewing.times_ms, time_ms))
            so_far.append(viewing._replace(points_px=viewing.points_px[rows], lasting_ms=viewing.lasting_ms[rows]))
        return Heatmap.of(so_far, self.stimulus.size_px).over(self.backdrop)

    def trails(self, time_ms: float = np.inf) -> list[Trail]:
        return [self._trail(viewing, time_ms) for viewing in self._viewings]

    def _trail(self, viewing: Viewing, time_ms: float) -> Trail:
        fixations = viewing.fixations[: np.searchsorted(viewing.fixations[:, 0], time_ms, "right")]
        row = np.searchsorted(viewing.times_ms, time_ms, "right") - 1
        seen = row >= 0 and time_ms < viewing.times_ms[row] + viewing.lasting_ms[row] + 1e-6
        gaze_px = viewing.points_px[row] if seen and np.isfinite(viewing.points_px[row, 0]) else None
        return Trail(self.colours[viewing.participant], fixations[-SCANPATH_FIXATIONS:], gaze_px)
