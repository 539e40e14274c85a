"""Cuts recordings into trials: one person before one stimulus, with gaze in that stimulus's own pixels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from natsort import natsorted

from app.analysis.catalogue import Catalogue, changes_screen, edition_shown
from app.analysis.left_over import count_left_over
from app.analysis.on_stimulus import Scrolling, into_design_order
from app.analysis.timed_points import TimedPoints
from app.analysis.timeline import VIEWED_EVENTS, TimedEvent, time_events
from app.analysis.viewings import AnalysedRecording, Trial, Viewing, in_order_of_time, whole_screen
from app.storage.event_log import LoggedEvent
from app.storage.recording import Recording
from app.storage.run_info import PlannedTrial
from app.study.kinds import Kind
from app.study.stimulus import Stimulus, bare_screen


class Shown(NamedTuple):
    """A viewing, and what it was of."""

    stimulus: Stimulus
    viewing: Viewing
    has_results: bool = True
    """Instructions and questions are trials too, but have no heatmap and no areas."""


def cut_into_trials(analysed: Iterable[AnalysedRecording], catalogue: Catalogue) -> list[Shown]:
    """Every trial in order of time, but for one that was broken off and then shown again from its start."""
    shown = [trial for each in in_order_of_time(analysed) for trial in _cut_recording(each, catalogue)]
    last_showings = {_place_in_run(each.viewing): each for each in shown}
    return [
        each for each in shown if not each.viewing.trial.planned or last_showings[_place_in_run(each.viewing)] is each
    ]


def by_stimulus(trials: Iterable[Shown]) -> dict[Stimulus, list[Viewing]]:
    """The viewings of each stimulus, in the order in which they happened. The stimuli are in order of name."""
    viewings = defaultdict(list)
    for stimulus, viewing, has_results in trials:
        if has_results:
            viewings[stimulus].append(viewing)
    return {stimulus: viewings[stimulus] for stimulus in natsorted(viewings, key=lambda each: each.name.casefold())}


def _place_in_run(viewing: Viewing) -> tuple[str, int | None, str]:
    trial = viewing.trial
    return viewing.participant, trial.seed, trial.planned.id if trial.planned else ""


def _cut_recording(analysed: AnalysedRecording, catalogue: Catalogue) -> Iterator[Shown]:
    """A recording that showed nothing is one viewing of the bare screen."""
    recording = analysed.recording
    whole = whole_screen(analysed)
    if not changes_screen(recording.events) and not recording.lacks_images:
        yield Shown(catalogue.stimulus_of(bare_screen(recording.info.screen)), whole)
        return
    timed = time_events(recording.events, whole.length_ms)
    onsets = [each for each in timed if each.event.event in (*VIEWED_EVENTS, "text") and each.duration_ms > 0]
    scrolls = defaultdict(list)
    for event in recording.events:
        if event.event == "scroll":
            scrolls[event.trial].append(event)

    for onset, trial in zip(onsets, _describe_trials(recording, whole.trial.recording, onsets), strict=True):
        stimulus = edition_shown(onset.event, recording.folder)
        has_results = onset.event.event in VIEWED_EVENTS
        if has_results:
            stimulus = catalogue.stimulus_of(stimulus)
        viewing = _cut(whole, stimulus, onset)._replace(trial=trial)
        if trial.planned and trial.planned.kind == Kind.TALL_PAGE:
            viewing = _follow_scrolling(viewing, stimulus, onset.event, scrolls[trial.number], recording)
        if trial.planned and trial.planned.panels:
            viewing = viewing._replace(
                samples=into_design_order(viewing.samples, trial.planned.panels),
                fixations=into_design_order(viewing.fixations, trial.planned.panels),
            )
        yield Shown(stimulus, viewing, has_results)


def _describe_trials(recording: Recording, name: str, onsets: Sequence[TimedEvent]) -> Iterator[Trial]:
    """Those that the study did not number, such as a script's, are counted on from its last."""
    run = recording.info.run
    planned: dict[float, PlannedTrial] = {trial.number: trial for trial in run.trials} if run else {}
    endings = {event.trial: event for event in recording.events if event.event == "trial_done"}
    highest_number = int(max(planned, default=0))
    for onset, _ in onsets:
        if onset.trial in planned:
            number = int(onset.trial)
        else:
            highest_number += 1
            number = highest_number
        ending = endings.get(number)
        response = ending.label if ending else ""
        yield Trial(
            recording=name,
            number=number,
            start_ms=onset.time_ms,
            condition=onset.condition,
            planned=planned.get(number),
            seed=run.seed if run else None,
            is_finished=ending is not None,
            response=response,
            reaction_ms=ending.time_ms - onset.time_ms if ending and response else math.nan,
        )


def _cut(whole: Viewing, stimulus: Stimulus, timed: TimedEvent) -> Viewing:
    """The part of a whole recording from an onset to its offset, in the stimulus's own pixels."""
    onset, offset_ms = timed
    top_left_px = np.array([onset.x_px, onset.y_px])
    image_px_per_screen_px = stimulus.size_px / (onset.width_px, onset.height_px)

    def on_image(on_screen: TimedPoints) -> TimedPoints:
        part = on_screen.during(onset.time_ms, offset_ms)
        points_px = (part.points_px - top_left_px) * image_px_per_screen_px
        return TimedPoints(part.start_ms, part.duration_ms, points_px)

    return whole._replace(
        length_ms=offset_ms - onset.time_ms,
        samples=on_image(whole.samples),
        fixations=on_image(whole.fixations),
        pixels_per_degree=whole.pixels_per_degree * image_px_per_screen_px,
        left_over=count_left_over(whole.fixations, onset.time_ms, offset_ms, whole.pixels_per_degree),
    )


def _follow_scrolling(
    unscrolled: Viewing, page: Stimulus, onset: LoggedEvent, scrolls: Sequence[LoggedEvent], recording: Recording
) -> Viewing:
    """Whatever is left over from before the onset ends once the page has moved."""
    page_px_per_screen_px = page.height_px / onset.height_px
    times_ms = np.array([scroll.time_ms - onset.time_ms for scroll in scrolls])
    scrolling = Scrolling(
        times_ms,
        scrolled_px=np.array([onset.y_px - scroll.y_px for scroll in scrolls]) * page_px_per_screen_px,
        window_px=recording.info.screen.height_px * page_px_per_screen_px,
        page_px=page.height_px,
    )
    fixations = scrolling.split(unscrolled.fixations)
    rested_until_ms = unscrolled.fixations[: unscrolled.left_over].end_ms.max(initial=0)
    return unscrolled._replace(
        samples=scrolling.follow(unscrolled.samples),
        fixations=scrolling.follow(fixations),
        left_over=len(fixations.started_before(times_ms.min(initial=rested_until_ms))),
    )
