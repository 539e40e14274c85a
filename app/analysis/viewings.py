"""Cuts recordings into viewings: one person before one stimulus, with gaze in that image's own pixels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from natsort import natsorted

from app.analysis.fixations import find_fixations
from app.storage.gaps import durations_ms
from app.storage.names import unique
from app.storage.recording import STIMULI_FOLDER, Recording, read_recording
from app.study.stimulus import Stimulus
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array

ENDINGS = "stimulus", "cross", "stimulus_end"


class Viewing(NamedTuple):
    """Times count from the onset."""

    participant: str
    length_ms: float
    times_ms: Array
    lasting_ms: Array
    points_px: Array
    fixations: Array
    """As from `find_fixations`, and cut to the viewing."""
    pixels_per_degree: Array
    accuracy_deg: float
    """The worse of the validations, or infinite if one saw no gaze."""


class Analysed(NamedTuple):
    participant: str
    recording: Recording
    fixations: Array


def analyse(folders: Iterable[Path]) -> list[Analysed]:
    """Recordings with one participant's name are one person's. One with no name goes by its folder's."""
    recordings = [read_recording(folder) for folder in folders]
    names = {each.info.participant.casefold(): each.info.participant for each in recordings if each.info.participant}
    taken = set(names)
    return [
        Analysed(
            names.get(each.info.participant.casefold()) or unique(each.folder.resolve().name, taken),
            each,
            find_fixations(each),
        )
        for each in recordings
    ]


def by_stimulus(analysed: Iterable[Analysed]) -> dict[Stimulus, list[Viewing]]:
    """In order of name, with each participant's viewings in the order they happened."""
    found, taken = defaultdict(list), set[str]()
    for each in sorted(analysed, key=lambda each: each.recording.info.started.timestamp()):
        for stimulus, viewing in _viewings(each):
            found[stimulus].append(viewing)
    ordered = natsorted(found, key=lambda stimulus: stimulus.name.casefold())
    return {replace(stimulus, name=unique(stimulus.name, taken)): found[stimulus] for stimulus in ordered}


def whole_screen(recording: Recording, participant: str, fixations: Array) -> Viewing:
    info, lasting_ms = recording.info, durations_ms(recording.times_ms)
    accuracies = [each.accuracy_deg for each in (info.validation, info.validation_after) if each]
    return Viewing(
        participant,
        float((recording.times_ms + lasting_ms).max(initial=0)),
        recording.times_ms,
        lasting_ms,
        recording.points_px,
        fixations,
        pixels_per_degree(info.screen, info.validation.distance_mm),
        max(np.inf if accuracy is None else accuracy for accuracy in accuracies),
    )


def _viewings(analysed: Analysed) -> Iterator[tuple[Stimulus, Viewing]]:
    participant, recording, fixations = analysed
    whole, screen = whole_screen(recording, participant, fixations), recording.info.screen
    changes = [event for event in recording.events if event.event in ENDINGS]
    if not changes:
        yield Stimulus(f"Screen {screen.resolution}", screen.width_px, screen.height_px), whole
    for event, end_ms in zip(changes, [*(later.time_ms for later in changes[1:]), whole.length_ms], strict=False):
        if event.event == "stimulus" and end_ms > event.time_ms:
            size, picture = (int(event.image_width_px), int(event.image_height_px)), recording.folder / STIMULI_FOLDER
            stimulus = Stimulus(event.label, *size, event.file, picture / event.file)
            corner_px, scale = np.array([event.x_px, event.y_px]), stimulus.size_px / (event.width_px, event.height_px)
            yield stimulus, _cut(whole, event.time_ms, end_ms, corner_px, scale)


def _cut(whole: Viewing, start_ms: float, end_ms: float, corner_px: Array, scale: Array) -> Viewing:
    def clip(starts_ms: Array, lasting_ms: Array, points_px: Array) -> Array:
        """Rows of start, duration and point for the parts that lie within the viewing."""
        first, after = np.searchsorted(starts_ms, [start_ms, end_ms])
        rows = slice(max(first - 1, 0), after)
        begins, ends = np.clip([starts_ms[rows], starts_ms[rows] + lasting_ms[rows]], start_ms, end_ms) - start_ms
        return np.column_stack([begins, ends - begins, (points_px[rows] - corner_px) * scale])[ends > begins]

    samples = clip(whole.times_ms, whole.lasting_ms, whole.points_px)
    return whole._replace(
        length_ms=end_ms - start_ms,
        times_ms=samples[:, 0],
        lasting_ms=samples[:, 1],
        points_px=samples[:, 2:],
        fixations=clip(whole.fixations[:, 0], whole.fixations[:, 1], whole.fixations[:, 2:]),
        pixels_per_degree=whole.pixels_per_degree * scale,
    )


def by_participant(viewings: Iterable[Viewing]) -> dict[str, list[Viewing]]:
    found = defaultdict(list)
    for viewing in viewings:
        found[viewing.participant].append(viewing)
    return dict(natsorted(found.items(), key=lambda item: item[0].casefold()))
