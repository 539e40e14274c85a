"""How each participant looked at each area of interest, and how they did together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from app.analysis.flags import HEAVY_LOSS, MIN_TRACKED_SHARE, Flag, describe_flags
from app.analysis.viewings import Viewing, flag_viewings, tracked_share
from app.study.stimulus import Stimulus
from models.geometry import Array

if TYPE_CHECKING:
    from app.analysis.areas import Area  # It loads shapely, which most export formats do not need.

MIN_WIDTH_ACCURACIES = 2
"""A look at an area's middle is measured inside it only if the area is this many times as wide as the accuracy."""
MAX_UNSEEN_MS = 500.0
"""Longer than a blink. More time without gaze than this may have hidden the first look at an area."""
MAX_LEFT_OVER_MS = 500.0
"""Someone whose eyes stay where the cross was for longer than this has chosen to look there."""


class AreaResult(NamedTuple):
    """How one participant looked at one area, as a row of area_results.csv. What cannot be known is None."""

    participant: str
    stimulus: str
    area: str
    dwell_ms: float | None
    """The summed duration of the fixations inside."""
    fixation_count: int | None
    time_to_first_fixation_ms: float | None
    """From the onset to the first that is not left over from before it. None also if they never looked."""
    visits: int | None
    """The runs of consecutive fixations inside."""
    shown_ms: float
    tracked_ms: float
    """For how much of `shown_ms` there was gaze."""
    resolved: Literal["yes", "no"] | None
    """Whether the area's part on the image is wide enough for this participant's accuracy."""
    left_over_ms: float | None = None
    """The part of `dwell_ms` for which the eyes only stayed where they were before the onset."""
    flags: str = ""
    condition: str = ""

    @property
    def has_looked(self) -> bool:
        """Whether they moved their eyes to the area, or kept them there by choice."""
        return (self.dwell_ms or 0) > min(self.left_over_ms or 0, MAX_LEFT_OVER_MS)


class AreaSummary(NamedTuple):
    """How everyone who was shown a stimulus looked at one of its areas."""

    area: str
    condition: str
    participants: int
    """Those who could be measured, whom the means are over."""
    participants_left_out: int
    participants_who_looked: int
    mean_dwell_ms: float | None
    mean_fixation_count: float | None
    mean_visits: float | None
    median_time_to_first_fixation_ms: float | None
    """Among those who looked."""


def measure_areas(stimulus: Stimulus, areas: Iterable[Area], viewings: Sequence[Viewing]) -> list[AreaResult]:
    """Measure one participant's viewings of a stimulus in one condition, joined end to end, in each of its areas."""
    flags = flag_viewings(viewings)
    has_fixations = any(len(viewing.fixations) for viewing in viewings)
    is_measurable = has_fixations and tracked_share(viewings) >= MIN_TRACKED_SHARE
    unmeasured = AreaResult(
        participant=viewings[0].participant,
        stimulus=stimulus.name,
        area="",
        dwell_ms=None,
        fixation_count=None,
        time_to_first_fixation_ms=None,
        visits=None,
        shown_ms=round(sum(viewing.length_ms for viewing in viewings), 1),
        tracked_ms=round(sum(viewing.tracked_ms for viewing in viewings), 1),
        resolved=None,
        flags=describe_flags(flags),
        condition=viewings[0].trial.condition,
    )
    results = []
    for area in areas:
        result = unmeasured._replace(area=area.name, resolved=_judge_size(area, stimulus, viewings, flags))
        if is_measurable and area.share_on(stimulus) > 0:
            result = _add_looks(result, area, viewings)
        results.append(result)
    return results


def summarize_areas(results: Iterable[AreaResult]) -> list[AreaSummary]:
    """A summary of each area in each condition, from every participant's results on one stimulus."""
    by_area = defaultdict(list)
    for result in results:
        by_area[result.area, result.condition].append(result)
    return [_summarize_area(own_results) for own_results in by_area.values()]


def size_warnings(results: Sequence[AreaResult]) -> list[str]:
    """A sentence for each of one stimulus's areas that is too narrow for someone's accuracy."""
    participants = len({result.participant for result in results})
    too_narrow = dict.fromkeys(
        (result.area, result.participant)
        for result in results
        if result.resolved == "no" and result.dwell_ms is not None
    )
    unresolved = Counter(area for area, _ in too_narrow)
    return [
        f"“{area}” is narrower than twice the accuracy for {count} of {participants} participants, "
        "so looks at it may miss."
        for area, count in unresolved.items()
    ]


def _add_looks(result: AreaResult, area: Area, viewings: Sequence[Viewing]) -> AreaResult:
    inside = [area.contains(viewing.fixations.points_px) for viewing in viewings]
    dwell_ms = 0.0
    left_over_ms = 0.0
    for viewing, is_inside in zip(viewings, inside, strict=True):
        inside_ms = viewing.fixations.duration_ms * is_inside
        dwell_ms += inside_ms.sum()
        left_over_ms += inside_ms[: viewing.left_over].sum()
    return result._replace(
        dwell_ms=round(dwell_ms, 1),
        fixation_count=sum(int(is_inside.sum()) for is_inside in inside),
        time_to_first_fixation_ms=_time_to_first_fixation_ms(viewings, inside),
        visits=sum(_count_visits(is_inside) for is_inside in inside),
        left_over_ms=round(left_over_ms, 1),
    )


def _time_to_first_fixation_ms(viewings: Sequence[Viewing], inside: Sequence[Array]) -> float | None:
    """It is unknown after a heavy loss of gaze, since they may have looked at the area then."""
    elapsed_ms = 0.0
    tracked_ms = 0.0
    for viewing, is_inside in zip(viewings, inside, strict=True):
        starts_ms = viewing.fixations.start_ms[viewing.left_over :][is_inside[viewing.left_over :]]
        before = viewing.until(starts_ms[0]) if len(starts_ms) else viewing
        elapsed_ms += before.length_ms
        tracked_ms += before.tracked_ms
        if len(starts_ms):
            may_have_been_missed = elapsed_ms - tracked_ms > max(MAX_UNSEEN_MS, HEAVY_LOSS * elapsed_ms)
            return None if may_have_been_missed else round(elapsed_ms, 1)
    return None


def _count_visits(is_inside: Array) -> int:
    was_inside = np.append(False, is_inside[:-1])
    return int(np.count_nonzero(is_inside & ~was_inside))


def _judge_size(
    area: Area, stimulus: Stimulus, viewings: Sequence[Viewing], flags: Sequence[Flag]
) -> Literal["yes", "no"] | None:
    """An old accuracy can show that an area is too narrow, but not that it is wide enough."""
    if area.share_on(stimulus) == 0:
        return "no"
    is_known = Flag.OLD_ACCURACY not in flags
    for viewing in viewings:
        if viewing.accuracy_deg is None:
            is_known = False
        elif area.width_deg(stimulus, viewing.pixels_per_degree) < MIN_WIDTH_ACCURACIES * viewing.accuracy_deg:
            return "no"
    return "yes" if is_known else None


def _summarize_area(results: Sequence[AreaResult]) -> AreaSummary:
    measured = sum(result.dwell_ms is not None for result in results)
    return AreaSummary(
        area=results[0].area,
        condition=results[0].condition,
        participants=measured,
        participants_left_out=len(results) - measured,
        participants_who_looked=sum(result.has_looked for result in results),
        mean_dwell_ms=_of_known(fmean, [result.dwell_ms for result in results]),
        mean_fixation_count=_of_known(fmean, [result.fixation_count for result in results]),
        mean_visits=_of_known(fmean, [result.visits for result in results]),
        median_time_to_first_fixation_ms=_of_known(median, [result.time_to_first_fixation_ms for result in results]),
    )


def _of_known(average: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return average(known) if known else None
