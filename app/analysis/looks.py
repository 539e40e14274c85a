"""How an area was looked at in each of many viewings. They are measured together, since a study has thousands."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from app.analysis.flags import HEAVY_LOSS
from app.analysis.timed_points import NO_POINTS, TimedPoints
from app.analysis.viewings import Viewing
from models.geometry import Array

if TYPE_CHECKING:
    from app.analysis.groups import Region  # It loads shapely, which most export formats do not need.

MAX_UNSEEN_MS = 500.0
"""Longer than a blink. More time without gaze than this may have hidden the first look at an area."""
MAX_LEFT_OVER_MS = 500.0
"""Someone whose eyes stay where the cross was for longer than this has chosen to look there."""


class Looks(NamedTuple):
    """The looks at one area. Each array has an entry for each viewing."""

    dwell_ms: Array
    """The summed duration of the fixations inside or, if the area moves, of the samples."""
    left_over_ms: Array
    """The part of `dwell_ms` for which the eyes only stayed where they were before the onset."""
    fixation_count: Array
    visits: Array
    """The runs of consecutive fixations inside."""
    first_ms: Array
    """When the first fixation inside began that is not left over. NaN if there was none."""
    unseen_before_ms: Array
    """For how much of the time before that there was no gaze."""
    clicks: Array
    gaze_ms: Array
    """The summed duration of the samples inside, whether or not they are part of a fixation."""

    @property
    def has_looked(self) -> Array:
        """Whether they moved their eyes to the area, or kept them there by choice."""
        return self.dwell_ms > np.minimum(self.left_over_ms, MAX_LEFT_OVER_MS)

    @property
    def time_to_first_fixation_ms(self) -> Array:
        """As `first_ms`, but NaN also where an earlier look may have been missed."""
        return np.where(may_have_missed(self.first_ms, self.unseen_before_ms), np.nan, self.first_ms)


class Joined:
    """The points of several viewings, laid end to end. Each still has the time from its own onset."""

    def __init__(self, parts: Iterable[TimedPoints]) -> None:
        own = list(parts)
        counts = np.array([len(part) for part in own], int)
        self.start_ms = np.concatenate([part.start_ms for part in (NO_POINTS, *own)])
        self.duration_ms = np.concatenate([part.duration_ms for part in (NO_POINTS, *own)])
        self.points_px = np.concatenate([part.points_px for part in (NO_POINTS, *own)])
        self.owners = np.repeat(np.arange(len(own)), counts)
        """(points,): the viewing that each is of."""
        self._counts = counts
        self._firsts = counts.cumsum() - counts

    @cached_property
    def places(self) -> Array:
        """Each point's index (points,) within its viewing."""
        return np.arange(len(self.owners)) - self._firsts[self.owners]

    @cached_property
    def gaze_ms(self) -> Array:
        """Each point's duration (points,), or 0 where there is no gaze."""
        return self.duration_ms * np.isfinite(self.points_px[:, 0])

    def total(self, values: Array) -> Array:
        """The sum of `values` (points,) in each viewing (viewings,)."""
        sums = np.zeros(len(self._counts))
        has_points = self._counts > 0
        sums[has_points] = np.add.reduceat(values, self._firsts[has_points], dtype=float)
        return sums


class Bins(NamedTuple):
    """Equal spans of time from the onset. The last also takes whatever comes after it."""

    width_ms: int
    number: int


@dataclass
class _Known:
    """What has been worked out of one area."""

    holds_sample: Array
    """(samples,)"""
    looks: Looks
    binned_ms: dict[Bins, Array] = field(default_factory=dict)


class Pool:
    """All the viewings of one stimulus. What it works out of an area is kept until that area is moved or deleted."""

    def __init__(self, viewings: Sequence[Viewing]) -> None:
        self.viewings = viewings
        self._fixations = Joined(viewing.fixations for viewing in viewings)
        self._samples = Joined(viewing.samples for viewing in viewings)
        self._clicks = Joined(viewing.clicks for viewing in viewings)
        left_over_counts = np.array([viewing.left_over for viewing in viewings], int)
        self._is_left_over = self._fixations.places < left_over_counts[self._fixations.owners]
        self.fixated_ms = self._fixations.total(self._fixations.duration_ms)
        """(viewings,): the summed duration of each one's fixations."""
        self._known: dict[Hashable, _Known] = {}
        """By each area's `geometry`, since all areas are read afresh when one of them is changed."""
        self._binned_gaze_ms: dict[Bins, Array] = {}

    def measure(self, area: Region) -> Looks:
        """The looks at an area."""
        return self._know(area).looks

    def keep_only(self, areas: Iterable[Region]) -> None:
        """Forget what is known of any other areas."""
        known = self._known
        self._known = {area.geometry: known[area.geometry] for area in areas if area.geometry in known}

    def gaze_in_bins(self, bins: Bins, area: Region | None = None) -> Array:
        """For how long there was gaze (viewings, bins), in an area or else anywhere."""
        binned_ms = self._know(area).binned_ms if area else self._binned_gaze_ms
        if bins not in binned_ms:
            binned_ms[bins] = self._sum_in_bins(self._know(area).holds_sample if area else True, bins)
        return binned_ms[bins]

    def _know(self, area: Region) -> _Known:
        known = self._known  # Another thread may put a new one in its place.
        if area.geometry not in known:
            holds_sample = holds_samples(area, self._samples)
            known[area.geometry] = _Known(holds_sample, self._find_looks(area, holds_sample))
        return known[area.geometry]

    def _find_looks(self, area: Region, holds_sample: Array) -> Looks:
        """The eyes follow a moving area smoothly, so fixations would miss much of its dwell."""
        fixations = self._fixations
        samples = self._samples
        is_inside = holds_fixations(area, fixations)
        was_inside = np.append(False, is_inside)[:-1] & (fixations.places > 0)
        inside_ms = fixations.duration_ms * is_inside
        gaze_ms = samples.total(samples.duration_ms * holds_sample)
        dwell_ms = gaze_ms if area.moves else fixations.total(inside_ms)

        first_ms = np.full(len(self.viewings), np.nan)
        is_chosen = is_inside & ~self._is_left_over
        np.fmin.at(first_ms, fixations.owners[is_chosen], fixations.start_ms[is_chosen])
        is_before = samples.start_ms < first_ms[samples.owners]
        return Looks(
            dwell_ms=dwell_ms,
            left_over_ms=np.minimum(fixations.total(inside_ms * self._is_left_over), dwell_ms),
            fixation_count=fixations.total(is_inside),
            visits=fixations.total(is_inside & ~was_inside),
            first_ms=first_ms,
            unseen_before_ms=first_ms - samples.total(samples.gaze_ms * is_before),
            clicks=self._clicks.total(holds_samples(area, self._clicks)),
            gaze_ms=gaze_ms,
        )

    def _sum_in_bins(self, is_chosen: Array | bool, bins: Bins) -> Array:
        """The time (viewings, bins) of the chosen samples that have gaze. Each counts in the bin in which it starts."""
        samples = self._samples
        chosen = np.flatnonzero(samples.gaze_ms * is_chosen)
        starts_ms = samples.start_ms[chosen].round(1)  # As in samples.csv.
        own_bins = np.minimum(starts_ms / bins.width_ms, bins.number - 1)
        cells = samples.owners[chosen] * bins.number + own_bins.astype(int)
        sums_ms = np.bincount(cells, samples.gaze_ms[chosen], len(self.viewings) * bins.number).astype(float)
        return sums_ms.reshape(-1, bins.number)


class Subset:
    """Some of a pool's viewings, as the rules have marked them. Ticking someone out then measures nothing again."""

    def __init__(self, pool: Pool, viewings: Sequence[Viewing]) -> None:
        self.viewings = viewings
        self._pool = pool
        # A viewing that the rules have marked is a copy, but has the very same samples.
        row_of = {viewing.samples: row for row, viewing in enumerate(pool.viewings)}
        self._rows = np.array([row_of[viewing.samples] for viewing in viewings], int)
        self.shown_ms = np.array([viewing.length_ms for viewing in viewings])
        self.tracked_ms = np.array([viewing.tracked_ms for viewing in viewings])
        self.fixated_ms = pool.fixated_ms[self._rows]

    def measure(self, area: Region) -> Looks:
        """The looks at an area."""
        return Looks(*(values[self._rows] for values in self._pool.measure(area)))

    def gaze_in_bins(self, bins: Bins, area: Region | None = None) -> Array:
        """For how long there was gaze (viewings, bins), in an area or else anywhere."""
        return self._pool.gaze_in_bins(bins, area)[self._rows]


def holds_samples(area: Region, samples: TimedPoints | Joined) -> Array:
    """Whether each sample or click (points,) is in an area."""
    return area.contains(samples.points_px, samples.start_ms)


def holds_fixations(area: Region, fixations: TimedPoints | Joined) -> Array:
    """Whether each fixation (fixations,) is in an area, which is taken where it was in the middle of that fixation."""
    return area.contains(fixations.points_px, fixations.start_ms + fixations.duration_ms / 2)


def may_have_missed(elapsed_ms: Array | float, unseen_ms: Array | float) -> Array:
    """Whether so much of the time before a first look had no gaze that there may have been an earlier one."""
    return unseen_ms > np.maximum(MAX_UNSEEN_MS, HEAVY_LOSS * elapsed_ms)
