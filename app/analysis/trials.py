"""Cuts recordings into trials: one person before one stimulus, with gaze in that stimulus's own pixels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from natsort import natsorted

from app.analysis.catalogue import Catalogue, edition_marked, edition_shown, is_of_bare_screen
from app.analysis.footage import find_screenshots, find_video, is_screenshot
from app.analysis.left_over import count_left_over
from app.analysis.on_stimulus import Scrolling, into_design_order
from app.analysis.timed_points import TimedPoints
from app.analysis.timeline import ONSET_EVENTS, VIEWED_EVENTS, TimedEvent, time_events
from app.analysis.viewings import Trial, Viewing
from app.storage.event_log import LoggedEvent
from app.storage.recording import Recording
from app.storage.run_info import PlannedTrial
from app.study.kinds import CLICK, Kind
from app.study.stimulus import Stimulus, bare_screen

STRETCH = "stretch"
"""The kind of trial that a stretch is."""
CLICK_MS = 1e-3
"""A click is given a duration, so that it can be cut and moved as gaze is."""


class Shown(NamedTuple):
    """A viewing, and what it was of."""

    stimulus: Stimulus
    viewing: Viewing
    has_results: bool = True
    """Instructions and questions are trials too, but have no heatmap and no areas."""
    is_screenshot: bool = False
    is_stretch: bool = False


def stimulus_trials(trials: Iterable[Shown]) -> list[Viewing]:
    """The viewings of stimuli and tasks. A screenshot or a stretch is not one, since its gaze is in another too."""
    return [shown.viewing for shown in trials if shown.has_results and not (shown.is_screenshot or shown.is_stretch)]


def without_broken_off(shown: Sequence[Shown]) -> list[Shown]:
    """Trials in order of time, but for any that was broken off and then shown again from its start."""
    last_showings = {_place_in_run(each.viewing): each for each in shown}
    return [
        each for each in shown if not each.viewing.trial.planned or last_showings[_place_in_run(each.viewing)] is each
    ]


def by_stimulus(trials: Iterable[Shown]) -> dict[Stimulus, list[Viewing]]:
    """The viewings of each stimulus, in the order in which they happened. The stimuli are in order of name."""
    viewings = defaultdict(list)
    for shown in trials:
        if shown.has_results:
            viewings[shown.stimulus].append(shown.viewing)
    return {stimulus: viewings[stimulus] for stimulus in natsorted(viewings, key=lambda each: each.name.casefold())}


def _place_in_run(viewing: Viewing) -> tuple[str, int | None, str]:
    trial = viewing.trial
    return viewing.participant, trial.seed, trial.planned.id if trial.planned else ""


def cut_recording(recording: Recording, whole: Viewing, catalogue: Catalogue) -> list[Shown]:
    """The trials and then the stretches in the `whole_screen` of a recording. One that showed nothing is one trial."""
    whole = whole._replace(clicks=_find_clicks(recording))
    trials = list(_cut_at_onsets(whole, recording, catalogue))
    if is_of_bare_screen(recording.events) and (trials or not recording.lacks_images):
        number = len(trials) + 1
        footage = find_screenshots(recording, 0, whole.length_ms)
        viewing = whole._replace(footage=footage, trial=whole.trial._replace(number=number))
        trials.append(Shown(catalogue.stimulus_of(bare_screen(recording.info.screen)), viewing))
    return [*trials, *_cut_stretches(whole, recording, trials, catalogue)]


def _find_clicks(recording: Recording) -> TimedPoints:
    """Those on the desktop, and those that ended a trial."""
    clicks = [
        event
        for event in recording.events
        if event.event in ("mouse", "trial_done") and event.label == CLICK and math.isfinite(event.x_px)
    ]
    times_ms = np.array([click.time_ms for click in clicks])
    points_px = np.reshape([(click.x_px, click.y_px) for click in clicks], (-1, 2))
    return TimedPoints(times_ms - CLICK_MS, np.full(len(clicks), CLICK_MS / 2), points_px)  # Just within its trial.


def _cut_at_onsets(whole: Viewing, recording: Recording, catalogue: Catalogue) -> Iterator[Shown]:
    timed = time_events(recording.events, whole.length_ms)
    onsets = [each for each in timed if each.event.event in ONSET_EVENTS and each.duration_ms > 0]
    has_screenshots = any(is_screenshot(each.event) for each in onsets)
    scrolls = defaultdict(list)
    for event in recording.events:
        if event.event == "scroll":
            scrolls[event.trial].append(event)

    for onset, trial in zip(onsets, _describe_trials(recording, whole.trial.recording, onsets), strict=True):
        stimulus = edition_shown(onset.event, recording.folder)
        has_results = onset.event.event in VIEWED_EVENTS
        if has_results:
            stimulus = catalogue.stimulus_of(stimulus)
        footage = find_video(recording, trial.planned)
        if has_screenshots and onset.event.event == "trial":
            footage = footage or find_screenshots(recording, onset.event.time_ms, onset.end_ms)
        viewing = _cut(whole, stimulus, onset)._replace(trial=trial, footage=footage)
        if trial.planned and trial.planned.kind == Kind.TALL_PAGE:
            viewing = _follow_scrolling(viewing, stimulus, onset.event, scrolls[trial.number], recording)
        if trial.planned and trial.planned.panels:
            viewing = viewing._replace(
                samples=into_design_order(viewing.samples, trial.planned.panels),
                fixations=into_design_order(viewing.fixations, trial.planned.panels),
                clicks=into_design_order(viewing.clicks, trial.planned.panels),
            )
        yield Shown(stimulus, viewing, has_results, is_screenshot(onset.event))


def _cut_stretches(
    whole: Viewing, recording: Recording, trials: Sequence[Shown], catalogue: Catalogue
) -> Iterator[Shown]:
    """A stretch has the condition, the columns and the footage of the trial that it begins in."""
    screen = recording.info.screen
    name = whole.trial.recording
    tasks = [each.viewing for each in trials if not each.is_screenshot]
    highest_number = max((each.viewing.trial.number for each in trials), default=0)
    for number, stretch in enumerate(recording.stretches, start=highest_number + 1):
        end_ms = min(stretch.end_ms, whole.length_ms)
        if end_ms <= stretch.start_ms:
            continue
        task = next((each for each in reversed(tasks) if math.floor(each.trial.start_ms) <= stretch.start_ms), whole)
        planned = PlannedTrial(number=number, id=f"{name} {number}", kind=STRETCH, columns=dict(task.trial.columns))
        trial = Trial(name, number, stretch.start_ms, task.trial.condition, planned, is_finished=True)
        edition = edition_marked(stretch, screen)
        stimulus = catalogue.stimulus_of(edition)
        viewing = _cut(whole, stimulus, TimedEvent(edition.onset(stretch.start_ms, screen), end_ms))
        footage = task.footage and task.footage.from_time(stretch.start_ms - task.trial.start_ms)
        yield Shown(stimulus, viewing._replace(trial=trial, footage=footage), is_stretch=True)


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
        clicks=on_image(whole.clicks) if len(whole.clicks) else whole.clicks,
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
        clicks=scrolling.follow(unscrolled.clicks),
        left_over=len(fixations.started_before(times_ms.min(initial=rested_until_ms))),
    )
