"""Carries gaze from the screen onto a stimulus that does not simply lie still on it."""

from collections.abc import Sequence

import numpy as np

from app.analysis.fixations import MIN_FIXATION_MS, Fixations
from app.analysis.timed_points import TimedPoints
from app.storage.run_info import Panel
from app.study import panels
from models.geometry import Array


class Scrolling:
    """How far a page had been scrolled at each moment of a viewing. Everything is in the page's own pixels."""

    def __init__(self, times_ms: Array, scrolled_px: Array, window_px: float, page_px: float) -> None:
        """The page moved to `scrolled_px` (scrolls,) at `times_ms` (scrolls,). The screen showed `window_px` of it."""
        self._times_ms = times_ms
        self._scrolled_px = np.append(0, scrolled_px)
        self._window_px = window_px
        self._unseen_px = max(page_px - window_px, 0)

    def follow(self, unscrolled: TimedPoints) -> TimedPoints:
        """Move points to the part of the page that was under them.

        One that is above or below the screen ends up as far above or below the page, and not on a part out of sight.
        """
        down_px = unscrolled.points_px[:, 1]
        shifts_px = self._scrolled_px[np.searchsorted(self._times_ms, unscrolled.start_ms, "right")]
        shifts_px[down_px < 0] = 0
        shifts_px[down_px >= self._window_px] = self._unseen_px
        points_px = np.column_stack([unscrolled.points_px[:, 0], down_px + shifts_px])
        return TimedPoints(unscrolled.start_ms, unscrolled.duration_ms, points_px)

    def split(self, fixations: Fixations) -> Fixations:
        """Cut each fixation where the page moved under it, and drop the pieces that are too short to be one."""
        if not len(fixations):
            return fixations
        starts_ms = np.union1d(fixations.start_ms, self._times_ms)
        starts_ms = starts_ms[starts_ms >= fixations.start_ms[0]]
        owners = np.searchsorted(fixations.start_ms, starts_ms, "right") - 1
        ends_ms = np.minimum(np.append(starts_ms[1:], np.inf), fixations.end_ms[owners])
        is_whole = (starts_ms == fixations.start_ms[owners]) & (ends_ms == fixations.end_ms[owners])
        is_kept = is_whole | (ends_ms - starts_ms >= MIN_FIXATION_MS)
        return TimedPoints(starts_ms[is_kept], (ends_ms - starts_ms)[is_kept], fixations.points_px[owners[is_kept]])


def into_design_order(as_shown: TimedPoints, images: Sequence[Panel]) -> TimedPoints:
    """Move the points in each cell to the cell that its image has in the design, so that everyone's can be pooled.

    Those in a gap between two cells stay there, since they belong to neither. The cross is in such a gap.
    """
    cells = panels.lay_out(len(images))
    points_px = as_shown.points_px.copy()
    is_in_gap = np.zeros(len(points_px), bool)
    for cell in cells:
        corner_px = np.array([cell.left_px, cell.top_px])
        is_in_gap |= ((corner_px > 0) & (np.abs(points_px - corner_px) < panels.MARGIN_PX)).any(axis=1)
    for image, own_cell in zip(images, cells, strict=True):
        shown = cells[image.shown_in]
        within_px = as_shown.points_px - (shown.left_px, shown.top_px)
        is_inside = ((within_px >= 0) & (within_px < (shown.width_px, shown.height_px))).all(axis=1)
        is_moved = is_inside & ~is_in_gap
        points_px[is_moved] = within_px[is_moved] + (own_cell.left_px, own_cell.top_px)
    return TimedPoints(as_shown.start_ms, as_shown.duration_ms, points_px)
