"""How each participant looked at each area of a stimulus, over all of their viewings of it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from app.analysis.flags import MIN_TRACKED_SHARE, Flag, describe_flags
from app.analysis.looks import Looks, may_have_missed
from app.analysis.viewings import Viewing, by_participant_and_condition, flag_viewings, tracked_share
from app.study.stimulus import Stimulus

if TYPE_CHECKING:
    from app.analysis.groups import Region  # It loads shapely, which most export formats do not need.

MIN_WIDTH_ACCURACIES = 2
"""A look at an area's middle is measured inside it only if the area is this many times as wide as the accuracy."""


class AreaResult(NamedTuple):
    """How one participant looked at one area, as a row of area_results.csv. What cannot be known is None.

    `Looks` says what the measures are.
    """

    participant: str
    stimulus: str
    area: str
    dwell_ms: float | None
    fixation_count: int | None
    time_to_first_fixation_ms: float | None
    visits: int | None
    shown_ms: float
    tracked_ms: float
    """For how much of `shown_ms` there was gaze."""
    resolved: Literal["yes", "no"] | None
    """Whether the area's part on the image is wide enough for this participant's accuracy."""
    left_over_ms: float | None = None
    flags: str = ""
    condition: str = ""
    clicks: int = 0
    excluded: str = ""
    """Why the rules leave these viewings, or some of them, out of the means."""


def join_viewings(
    stimulus: Stimulus, viewings: Sequence[Viewing], looks_by_area: Mapping[Region, Looks]
) -> Iterator[AreaResult]:
    """A result for each participant, condition and area, with repeated viewings joined end to end."""
    row_of = {id(viewing): row for row, viewing in enumerate(viewings)}
    listed = {area: Looks(*(values.tolist() for values in looks)) for area, looks in looks_by_area.items()}
    on_image = {area for area in listed if area.share_on(stimulus) > 0}
    for own_viewings in by_participant_and_condition(viewings):
        rows = [row_of[id(viewing)] for viewing in own_viewings]
        flags = flag_viewings(own_viewings)
        has_fixations = any(len(viewing.fixations) for viewing in own_viewings)
        is_measurable = has_fixations and tracked_share(own_viewings) >= MIN_TRACKED_SHARE
        unmeasured = _unmeasured(stimulus, own_viewings, flags)
        for area, looks in listed.items():
            resolved = _judge_size(area, stimulus, own_viewings, flags) if area in on_image else "no"
            clicks = int(sum(looks.clicks[row] for row in rows))
            result = unmeasured._replace(area=area.name, resolved=resolved, clicks=clicks)
            yield _add_looks(result, looks, rows, viewings) if is_measurable and area in on_image else result


def size_warnings(results: Sequence[AreaResult]) -> list[str]:
    """A sentence for each of one stimulus's areas that is too narrow for someone's accuracy."""
    counted = [result for result in results if not result.excluded] or results
    participants = len({result.participant for result in counted})
    too_narrow = dict.fromkeys(
        (result.area, result.participant)
        for result in counted
        if result.resolved == "no" and result.dwell_ms is not None
    )
    unresolved = Counter(area for area, _ in too_narrow)
    return [
        f"“{area}” is narrower than twice the accuracy for {count} of {participants} participants, "
        "so looks at it may miss."
        for area, count in unresolved.items()
    ]


def _unmeasured(stimulus: Stimulus, viewings: Sequence[Viewing], flags: Sequence[Flag]) -> AreaResult:
    return AreaResult(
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
        excluded="; ".join(dict.fromkeys(viewing.excluded for viewing in viewings if viewing.excluded)),
    )


def _add_looks(result: AreaResult, looks: Looks, rows: Sequence[int], viewings: Sequence[Viewing]) -> AreaResult:
    return result._replace(
        dwell_ms=round(sum(looks.dwell_ms[row] for row in rows), 1),
        fixation_count=int(sum(looks.fixation_count[row] for row in rows)),
        time_to_first_fixation_ms=_time_to_first_fixation_ms(looks, rows, viewings),
        visits=int(sum(looks.visits[row] for row in rows)),
        left_over_ms=round(sum(looks.left_over_ms[row] for row in rows), 1),
    )


def _time_to_first_fixation_ms(looks: Looks, rows: Sequence[int], viewings: Sequence[Viewing]) -> float | None:
    """It is unknown after a heavy loss of gaze, since they may have looked at the area then."""
    elapsed_ms = 0.0
    unseen_ms = 0.0
    for row in rows:
        if not math.isnan(looks.first_ms[row]):
            elapsed_ms += looks.first_ms[row]
            unseen_ms += looks.unseen_before_ms[row]
            return None if may_have_missed(elapsed_ms, unseen_ms) else round(elapsed_ms, 1)
        elapsed_ms += viewings[row].length_ms
        unseen_ms += viewings[row].length_ms - viewings[row].tracked_ms
    return None


def _judge_size(
    area: Region, stimulus: Stimulus, viewings: Sequence[Viewing], flags: Sequence[Flag]
) -> Literal["yes", "no"] | None:
    """An old accuracy can show that an area is too narrow, but not that it is wide enough."""
    is_known = Flag.OLD_ACCURACY not in flags
    for viewing in viewings:
        if viewing.accuracy_deg is None:
            is_known = False
        elif area.width_deg(stimulus, viewing.pixels_per_degree) < MIN_WIDTH_ACCURACIES * viewing.accuracy_deg:
            return "no"
    return "yes" if is_known else None
