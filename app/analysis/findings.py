"""What a study found in its areas: means, time courses, and the differences between its conditions or groups.

Each participant's trials are averaged first, so that everyone counts once and every interval is over participants.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from natsort import natsorted

from app.analysis.divergence import Divergence, find_divergence
from app.analysis.factors import MAX_LEVELS
from app.analysis.intervals import (
    SIGNIFICANCE,
    Estimates,
    correct_for_many_tests,
    estimate_differences,
    estimate_means,
    estimate_shares,
    is_paired,
)
from app.analysis.looks import Bins, Looks, Subset
from app.analysis.measures import LOOKED, MEASURES, measure_trials
from app.analysis.viewings import Viewing
from app.storage.names import comparable
from models.geometry import Array

if TYPE_CHECKING:
    from app.analysis.groups import Region

BIN_WIDTHS_MS = 100, 200, 500, 1000, 2000, 5000, 10_000, 30_000, 60_000, 600_000
MAX_BINS = 200
"""A time course has the narrowest bins that keep it within this many."""
MAX_COMPARED_LEVELS = 6
"""Each pair is compared, and more would make more pairs than anyone reads."""
HIGHEST = np.array([100 if measure.unit == "%" else np.inf for measure in MEASURES])
"""What each of the `MEASURES` can reach, and so also a difference in it."""


class Measured(NamedTuple):
    """One area of one stimulus, with the looks at it."""

    area: Region
    subset: Subset
    looks: Looks


class Pair(NamedTuple):
    """Two levels that are compared in an area. A difference is the second minus the first."""

    area: str
    first: str
    second: str


class Difference(NamedTuple):
    """Each array has an entry for each of the `MEASURES`."""

    estimates: Estimates
    is_paired: bool
    p_values: Array
    corrected_p_values: Array
    """For all the pairs and areas that were compared in that measure."""


class TimeCourse(NamedTuple):
    """The share of the gaze that was in an area, from 0 to 1, in each bin of time from the onset."""

    bin_ms: int
    by_level: dict[str, Estimates]


class _Layout(NamedTuple):
    """Where the viewings of one subset go in an array (levels, participants, ...)."""

    counted: Array
    """(viewings,): whether the rules keep each."""
    levels: Array
    """(counted,)"""
    people: Array
    """(counted,)"""


class Findings:
    """The findings in some areas, where those with one name are pooled. Each part is worked out when first used."""

    def __init__(self, measured: Sequence[Measured], level_of: Callable[[Viewing], str]) -> None:
        subsets = dict.fromkeys(each.subset for each in measured)
        counted = [viewing for subset in subsets for viewing in subset.viewings if not viewing.excluded]
        self.levels = natsorted({level_of(viewing) for viewing in counted}, key=str.casefold)
        if len(self.levels) > MAX_LEVELS:  # As where each stimulus has a condition of its own.
            self.levels = [""]
            level_of = _no_level
        self._people = list(dict.fromkeys(viewing.participant for viewing in counted))
        self._layouts = self._lay_out(subsets, level_of)
        namesakes = defaultdict(list)
        for each in measured:
            namesakes[comparable(each.area.name)].append(each)
        self._by_area = {group[0].area.name: group for group in namesakes.values()}

    @property
    def areas(self) -> list[str]:
        """Their names."""
        return list(self._by_area)

    def count_stimuli(self, area: str) -> int:
        """How many stimuli have an area of this name."""
        return len(self._by_area[area])

    @cached_property
    def means(self) -> dict[str, dict[str, Estimates]]:
        """The `MEASURES`, by area and then by level."""
        return {
            area: {level: _estimate_measures(values) for level, values in by_level.items()}
            for area, by_level in self._own_means.items()
        }

    @cached_property
    def differences(self) -> dict[Pair, Difference]:
        """Of each pair of levels in each area."""
        values = {pair: _both(self._own_means[pair.area], pair) for pair in self._pairs}
        tests = {pair: estimate_differences(*values[pair]) for pair in values}
        p_values = np.reshape([p_values for _, p_values in tests.values()], (-1, len(MEASURES)))
        corrected = np.column_stack([correct_for_many_tests(column) for column in p_values.T])
        return {
            pair: Difference(
                estimates.within(-HIGHEST, HIGHEST), is_paired(*values[pair]), p_values[row], corrected[row]
            )
            for row, (pair, (estimates, _)) in enumerate(tests.items())
        }

    @cached_property
    def time_courses(self) -> dict[str, TimeCourse]:
        """By area."""
        courses = {}
        for area, by_level in self._own_courses.items():
            estimates = {level: estimate_means(shares).within(0, 1) for level, shares in by_level.items()}
            courses[area] = TimeCourse(self._bins[area].width_ms, estimates)
        return courses

    @cached_property
    def divergences(self) -> dict[Pair, Divergence]:
        """Of the pairs whose time courses still differ once the p-values are corrected for all that were compared."""
        found = {
            pair: find_divergence(*_both(self._own_courses[pair.area], pair), self._bins[pair.area].width_ms)
            for pair in self._pairs
        }
        corrected = correct_for_many_tests(np.array([each.p_value if each else 1.0 for each in found.values()]))
        return {
            pair: divergence._replace(p_value=float(p_value))
            for (pair, divergence), p_value in zip(found.items(), corrected, strict=True)
            if divergence and p_value < SIGNIFICANCE
        }

    @cached_property
    def _pairs(self) -> list[Pair]:
        """Trials with an empty cell, such as those for practice, are compared with none."""
        pairs = []
        for area, group in self._by_area.items():
            present = np.unique(np.concatenate([self._layouts[each.subset].levels for each in group]))
            named = [self.levels[number] for number in present if self.levels[number]]
            if len(named) <= MAX_COMPARED_LEVELS:
                pairs += [Pair(area, first, second) for first, second in combinations(named, 2)]
        return pairs

    @cached_property
    def _bins(self) -> dict[str, Bins]:
        """Those of each area's time course."""
        return {area: _choose_bins(group) for area, group in self._by_area.items()}

    @cached_property
    def _own_means(self) -> dict[str, dict[str, Array]]:
        """Each participant's mean over their trials (participants, measures), by area and level."""
        own_means = {}
        for area, group in self._by_area.items():
            values = [measure_trials(each.subset, each.looks) for each in group]
            own_means[area] = self._divide_sums(group, map(np.nan_to_num, values), map(np.isfinite, values))
        return own_means

    @cached_property
    def _own_courses(self) -> dict[str, dict[str, Array]]:
        """The share of each participant's gaze that was inside (participants, bins), by area and level."""
        own_courses = {}
        for area, group in self._by_area.items():
            bins = self._bins[area]
            inside_ms = [each.subset.gaze_in_bins(bins, each.area) for each in group]
            gaze_ms = [each.subset.gaze_in_bins(bins) for each in group]
            own_courses[area] = self._divide_sums(group, inside_ms, gaze_ms)
        return own_courses

    def _lay_out(self, subsets: Iterable[Subset], level_of: Callable[[Viewing], str]) -> dict[Subset, _Layout]:
        level_numbers = {level: number for number, level in enumerate(self.levels)}
        person_numbers = {person: number for number, person in enumerate(self._people)}
        layouts = {}
        for subset in subsets:
            counted = [viewing for viewing in subset.viewings if not viewing.excluded]
            layouts[subset] = _Layout(
                counted=np.array([not viewing.excluded for viewing in subset.viewings]),
                levels=np.array([level_numbers[level_of(viewing)] for viewing in counted], int),
                people=np.array([person_numbers[viewing.participant] for viewing in counted], int),
            )
        return layouts

    def _divide_sums(
        self, group: Sequence[Measured], numerators: Iterable[Array], denominators: Iterable[Array]
    ) -> dict[str, Array]:
        """Sum two arrays (viewings, columns) of each stimulus over each participant's trials, and divide them."""
        layouts = [self._layouts[each.subset] for each in group]
        is_counted, levels, people = map(np.concatenate, zip(*layouts, strict=True))
        present, own_levels = np.unique(levels, return_inverse=True)
        owners = own_levels * len(self._people) + people

        def add_up(parts: Iterable[Array]) -> Array:
            values = np.concatenate(list(parts))[is_counted]
            columns = values.shape[1]
            cells = owners[:, None] * columns + np.arange(columns)
            sums = np.bincount(cells.ravel(), values.ravel(), len(present) * len(self._people) * columns)
            return sums.reshape(len(present), len(self._people), columns)

        with np.errstate(invalid="ignore"):
            quotients = add_up(numerators) / add_up(denominators)
        return {self.levels[level]: own for level, own in zip(present, quotients, strict=True)}


def _choose_bins(group: Sequence[Measured]) -> Bins:
    longest_ms = max(float(each.subset.shown_ms.max()) for each in group)
    narrowest_ms = longest_ms / MAX_BINS
    width_ms = next((each for each in BIN_WIDTHS_MS if each >= narrowest_ms), math.ceil(narrowest_ms))
    return Bins(width_ms, number=max(math.ceil(longest_ms / width_ms), 1))


def _no_level(viewing: Viewing) -> str:
    return ""


def _both(by_level: dict[str, Array], pair: Pair) -> tuple[Array, Array]:
    return by_level[pair.first], by_level[pair.second]


def _estimate_measures(values: Array) -> Estimates:
    """`values` are (participants, measures)."""
    estimates = estimate_means(values).within(0, HIGHEST)
    looked = MEASURES.index(LOOKED)
    shares = estimate_shares(values[:, [looked]] / 100)
    estimates.low[looked] = 100 * shares.low[0]
    estimates.high[looked] = 100 * shares.high[0]
    return estimates
