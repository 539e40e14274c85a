"""Pictures of a stimulus and the gaze on it at any moment, for the window, saved pictures and videos alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.analysis.backdrops import Backdrop, Still
from app.analysis.canvas import Canvas
from app.analysis.factors import MAX_LEVELS, NO_LEVEL
from app.analysis.heatmap import Heatmap, on_one_scale
from app.analysis.pictures import Box
from app.analysis.results import Results
from app.analysis.scanpaths import gaze_at, trace_scanpath
from app.analysis.style import MAX_SCANPATHS, Overlay, Style
from app.analysis.viewings import Viewing
from app.study.stimulus import Stimulus
from models.geometry import Image

MOVING_WINDOW_MS = 500.0
"""Older gaze than this was on something that has since moved."""
CLICK_SHOWN_MS = 400.0


class Replay(NamedTuple):
    """Viewings of one stimulus, played together from their onsets. It may have several panels side by side."""

    backdrop: Backdrop
    panels: Mapping[str, Sequence[Viewing]]
    """By their titles."""
    colours: Mapping[str, str]
    """By participant."""

    @property
    def stimulus(self) -> Stimulus:
        """What was looked at."""
        return self.backdrop.stimulus

    @property
    def viewings(self) -> list[Viewing]:
        """Those of every panel."""
        return [viewing for own_viewings in self.panels.values() for viewing in own_viewings]

    @property
    def shown_colours(self) -> dict[str, str]:
        """The `colours` of those who are in it."""
        return {viewing.participant: self.colours[viewing.participant] for viewing in self.viewings}

    @property
    def length_ms(self) -> float:
        """That of the longest viewing."""
        return max(viewing.length_ms for viewing in self.viewings)

    @property
    def usual_window_ms(self) -> float:
        """The `Style.window_ms` that suits its pictures."""
        return MOVING_WINDOW_MS if self.backdrop.moves else 0.0

    def heatmaps(self, start_ms: float, end_ms: float) -> list[Heatmap]:
        """Each panel's heatmap of the gaze between two times. A colour means the same in all of them."""
        size_px = self.stimulus.size_px
        in_window = ([each.between(start_ms, end_ms) for each in viewings] for viewings in self.panels.values())
        return on_one_scale([Heatmap.of(viewings, size_px) for viewings in in_window])

    def draw(
        self,
        time_ms: float,
        style: Style,
        part: Box,
        size_px: tuple[int, int],
        heatmaps: Sequence[Heatmap] = (),
        still: Still | None = None,
    ) -> list[Image]:
        """A BGR picture of a `part` of the stimulus for each panel. It uses any `heatmaps` or `still` at hand."""
        start_ms = style.window_start_ms(time_ms)
        backdrop = (still or self.backdrop.still_at(time_ms)).picture(part, size_px)
        if style.overlay is Overlay.HEATMAP:
            heatmaps = heatmaps or self.heatmaps(start_ms, time_ms)
            pictures = [heatmap.over(backdrop, style.opacity, part) for heatmap in heatmaps]
        else:
            pictures = [backdrop.copy() for _ in self.panels]

        for picture, viewings in zip(pictures, self.panels.values(), strict=True):
            canvas = Canvas(picture, part)
            if style.overlay is Overlay.SCANPATH:
                for viewing in viewings[:MAX_SCANPATHS]:
                    canvas.draw_scanpath(trace_scanpath(viewing, start_ms, time_ms), self.colours[viewing.participant])
            if style.overlay is not Overlay.HEATMAP:
                self._draw_gaze(canvas, viewings, time_ms)
        return pictures

    def _draw_gaze(self, canvas: Canvas, viewings: Sequence[Viewing], time_ms: float) -> None:
        for viewing in viewings:
            point_px = gaze_at(viewing.samples, time_ms)
            if point_px is not None:
                canvas.draw_gaze(point_px, self.colours[viewing.participant])
            if len(viewing.clicks):
                for click_px in viewing.clicks.during(time_ms - CLICK_SHOWN_MS, time_ms).points_px:
                    canvas.draw_click(click_px)


def make_replays(results: Results, stimulus: Stimulus) -> list[Replay]:
    """One replay of everyone or, where each had their own screen, one of each viewing. Each has one panel."""
    viewings = results.pictured(stimulus)
    colours = results.everyone.colours
    filmed = next((viewing for viewing in viewings if viewing.footage), None)
    if filmed is None or filmed.footage is None:
        return [Replay(Backdrop(stimulus), {"": viewings}, colours)]
    if stimulus in results.stretches:
        return [Replay(Backdrop(stimulus, filmed.footage, frozen_at_ms=filmed.length_ms / 2), {"": viewings}, colours)]
    if filmed.footage.is_own_screen:
        return [Replay(Backdrop(stimulus, each.footage), {"": [each]}, colours) for each in viewings]
    return [Replay(Backdrop(stimulus, filmed.footage), {"": viewings}, colours)]


def side_by_side(replay: Replay, results: Results) -> Replay:
    """The same replay with a panel for each level of the factor that the results compare, if it has a few."""
    by_level = results.factors.split(replay.viewings, results.choices.factor)
    if not 1 < len(by_level) <= MAX_LEVELS:
        return replay
    return replay._replace(panels={level or NO_LEVEL: viewings for level, viewings in by_level.items()})
