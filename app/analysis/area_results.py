"""How each participant looked at each area of interest, and how they did together."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from app.analysis.viewings import Viewing
from app.study.stimulus import Stimulus
from models.geometry import Array

if TYPE_CHECKING:
    from app.analysis.areas import Area  # It loads shapely, which most export formats do not need.

MIN_WIDTH_ACCURACIES = 2
"""A look at an area's middle is measured inside it only if the area is this many times as wide as the accuracy."""


class AreaResult(NamedTuple):
    """How one participant looked at one area, as a row of area_results.csv."""

    participant: str
    stimulus: str
    area: str
    dwell_ms: float
    """The summed duration of the fixations inside."""
    fixation_count: int
    time_to_first_fixation_ms: float | None
    """From the onset. None if they never looked at it."""
    visits: int
    """The runs of consecutive fixations inside."""
    shown_ms: float
    tracked_ms: float
    """For how much of `shown_ms` there was gaze."""
    resolved: Literal["yes", "no"]
    """Whether the area is wide enough for this participant's accuracy."""


class AreaSummary(NamedTuple):
    """How everyone who was shown a stimulus looked at one of its areas."""

    area: str
    participants: int
    participants_who_looked: int
    mean_dwell_ms: float
    mean_fixation_count: float
    mean_visits: float
    median_time_to_first_fixation_ms: float | None
    """Among those who looked."""


def measure_area(stimulus: Stimulus, area: Area, viewings: Sequence[Viewing]) -> AreaResult:
    """Measure one participant's viewings of a stimulus, joined end to end."""
    dwell_ms = 0.0
    fixation_count = 0
    first_fixation_ms = None
    visits = 0
    shown_ms = 0.0
    tracked_ms = 0.0
    for viewing in viewings:
        fixations = viewing.fixations
        is_inside = area.contains(fixations.points_px)
        if first_fixation_ms is None and is_inside.any():
            first_fixation_ms = shown_ms + fixations.start_ms[is_inside][0]
        dwell_ms += fixations.duration_ms[is_inside].sum()
        fixation_count += np.count_nonzero(is_inside)
        visits += _count_visits(is_inside)
        shown_ms += viewing.length_ms
        tracked_ms += viewing.samples.duration_ms[viewing.samples.has_gaze].sum()

    is_resolved = all(_is_resolved(area, viewing) for viewing in viewings)
    return AreaResult(
        participant=viewings[0].participant,
        stimulus=stimulus.name,
        area=area.name,
        dwell_ms=round(dwell_ms, 1),
        fixation_count=fixation_count,
        time_to_first_fixation_ms=None if first_fixation_ms is None else round(first_fixation_ms, 1),
        visits=visits,
        shown_ms=round(shown_ms, 1),
        tracked_ms=round(tracked_ms, 1),
        resolved="yes" if is_resolved else "no",
    )


def summarize_areas(results: Iterable[AreaResult]) -> list[AreaSummary]:
    """A summary of each area, from every participant's results on one stimulus."""
    by_area = defaultdict(list)
    for result in results:
        by_area[result.area].append(result)
    return [_summarize_area(area, own_results) for area, own_results in by_area.items()]


def size_warnings(results: Sequence[AreaResult]) -> list[str]:
    """A sentence for each of one stimulus's areas that is too narrow for someone's accuracy."""
    participants = len({result.participant for result in results})
    unresolved = Counter(result.area for result in results if result.resolved == "no")
    return [
        f"“{area}” is narrower than twice the accuracy for {count} of {participants} participants, "
        "so looks at it may miss."
        for area, count in unresolved.items()
    ]


def _count_visits(is_inside: Array) -> int:
    was_inside = np.append(False, is_inside[:-1])
    return np.count_nonzero(is_inside & ~was_inside)


def _is_resolved(area: Area, viewing: Viewing) -> bool:
    return area.width_deg(viewing.pixels_per_degree) >= MIN_WIDTH_ACCURACIES * viewing.accuracy_deg


def _summarize_area(area: str, results: Sequence[AreaResult]) -> AreaSummary:
    first_fixations_ms = [
        result.time_to_first_fixation_ms for result in results if result.time_to_first_fixation_ms is not None
    ]
    return AreaSummary(
        area=area,
        participants=len(results),
        participants_who_looked=len(first_fixations_ms),
        mean_dwell_ms=fmean(result.dwell_ms for result in results),
        mean_fixation_count=fmean(result.fixation_count for result in results),
        mean_visits=fmean(result.visits for result in results),
        median_time_to_first_fixation_ms=median(first_fixations_ms) if first_fixations_ms else None,
    )
