"""The sentences on exposure: how long each kind of trial and its fixation cross were really on the screen."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from app.analysis.catalogue import is_of_bare_screen
from app.analysis.results import Results
from app.analysis.timeline import time_events
from app.analysis.trials import stimulus_trials
from app.analysis.viewings import Viewing
from app.export.methods.phrases import count_of
from app.study.kinds import Kind

SUBJECTS: dict[str, str] = {
    Kind.IMAGE: "Single images were shown",
    Kind.SIDE_BY_SIDE: "Images side by side were shown",
    Kind.TALL_PAGE: "Scrolling pages were shown",
    Kind.VIDEO: "Videos were shown",
    Kind.DESKTOP: "Tasks on the desktop ran",
}
"""How the sentence on each kind of a study's trials begins. Instructions and questions have none."""
UNPLANNED_SUBJECT = "Trials with no record of what ended them, such as a script's, ran"
MAX_PLANNED_TIMES = 4
"""Up to this many planned times of one kind of trial are given apart. More are taken together."""
SECONDS_FROM_MS = 10_000


def describe_exposure(results: Results) -> Iterator[str]:
    """Times are from the logged onsets and offsets. A recording that showed nothing has none."""
    exposures = _find_exposures(results)
    broken_off = [each for each in exposures if _is_broken_off(each)]
    whole = [each for each in exposures if not _is_broken_off(each)]
    if not whole:
        return
    by_kind = defaultdict(list)
    for viewing in whole:
        planned = viewing.trial.planned
        by_kind[planned.kind if planned else None].append(viewing)

    yield "Exposure times are given as measured, as the median and range over all participants' trials."
    for kind, subject in [*SUBJECTS.items(), (None, UNPLANNED_SUBJECT)]:
        if kind in by_kind:
            yield f"{subject} {_describe_endings(by_kind[kind])}."
    yield from _describe_crosses(results, whole)
    if broken_off:
        yield f"These times leave out {count_of(len(broken_off), 'unfinished trial')}."


def _find_exposures(results: Results) -> list[Viewing]:
    """The viewings of stimuli and tasks: not instructions, questions, screenshots, stretches or the bare screen."""
    showed_nothing = [each for each in results.analysed if is_of_bare_screen(each.recording.events)]
    bare = {_recording_of(results.everyone.whole_of(each)) for each in showed_nothing}
    return [viewing for viewing in stimulus_trials(results.trials) if _recording_of(viewing) not in bare]


def _recording_of(viewing: Viewing) -> tuple[str, str]:
    """Two participants' recordings may have folders of one name."""
    return viewing.participant, viewing.trial.recording


def _is_broken_off(viewing: Viewing) -> bool:
    return viewing.trial.planned is not None and not viewing.trial.is_finished


def _describe_endings(viewings: Sequence[Viewing]) -> str:
    """The times of one kind of trial: those that ran out, by their planned time, and then those that were ended."""
    ended_ms = []
    ran_out_ms = defaultdict(list)
    for viewing in viewings:
        planned = viewing.trial.planned
        if viewing.trial.response:
            ended_ms.append(viewing.length_ms)
        else:
            ran_out_ms[planned.seconds if planned else None].append(viewing.length_ms)

    groups_ms = sorted(ran_out_ms.values(), key=median)
    if len(groups_ms) > MAX_PLANNED_TIMES:
        groups_ms = [[time_ms for group_ms in groups_ms for time_ms in group_ms]]
    phrases = [f"for {_describe_times(group_ms)}" for group_ms in groups_ms]
    if ended_ms:
        phrases.append(f"until the participant ended them, after {_describe_times(ended_ms)}")
    return " or ".join(phrases)


def _describe_crosses(results: Results, exposures: Sequence[Viewing]) -> Iterator[str]:
    """Only a cross that led straight to a stimulus counts. One that a check interrupted was shown again."""
    crosses_ms = {}
    for analysed in results.analysed:
        recording = _recording_of(results.everyone.whole_of(analysed))
        for timed in time_events(analysed.recording.events, recording_end_ms=math.inf):
            if timed.event.event == "cross":
                crosses_ms[recording, timed.end_ms] = timed.duration_ms
    onsets = [(_recording_of(each), each.trial.start_ms) for each in exposures]
    shown_ms = [crosses_ms[onset] for onset in onsets if onset in crosses_ms]
    if shown_ms:
        which = "each of these trials" if len(shown_ms) == len(exposures) else "some of these trials"
        yield f"Before {which}, a fixation cross was shown for {_describe_times(shown_ms)}."


def _describe_times(times_ms: Sequence[float]) -> str:
    """Such as "3002 ms (2985 to 3019 ms, 40 trials)". There is no range if its ends would read the same."""
    median_ms = median(times_ms)
    is_long = median_ms >= SECONDS_FROM_MS
    unit = "s" if is_long else "ms"

    def number(time_ms: float) -> str:
        return f"{time_ms / 1000:.1f}" if is_long else f"{time_ms:.0f}"

    shortest = number(min(times_ms))
    longest = number(max(times_ms))
    spread = "" if shortest == longest else f"{shortest} to {longest} {unit}, "
    return f"{number(median_ms)} {unit} ({spread}{count_of(len(times_ms), 'trial')})"
