"""Cuts recordings into viewings: one person before one stimulus, with gaze in that image's own pixels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from natsort import natsorted

from app.analysis.fixations import Fixations, find_fixations
from app.analysis.timed_points import TimedPoints
from app.analysis.timeline import SCREEN_CHANGES, time_events
from app.storage.event_log import LoggedEvent
from app.storage.gaps import durations_ms
from app.storage.names import unique
from app.storage.recording import STIMULI_FOLDER, Recording, RecordingInfo, read_recording
from app.study.stimulus import Stimulus
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array


class AnalysedRecording(NamedTuple):
    """A recording with its fixations, and the name under which its participant appears in results."""

    participant: str
    recording: Recording
    fixations: Fixations


class Viewing(NamedTuple):
    """One showing of a stimulus to one person. Times count from its onset, and points are in its own pixels."""

    participant: str
    length_ms: float
    samples: TimedPoints
    """The filtered gaze."""
    fixations: Fixations
    pixels_per_degree: Array
    """(2,): across and down, in the stimulus's pixels."""
    accuracy_deg: float
    """The worse of the validations before and after, or infinite if one saw no gaze."""


def analyse(folders: Iterable[Path]) -> list[AnalysedRecording]:
    """Read the recording in each folder, and find its fixations. Raises `UserError` if one cannot be read."""
    recordings = [read_recording(folder) for folder in folders]
    return [
        AnalysedRecording(participant, recording, find_fixations(recording))
        for participant, recording in zip(_name_participants(recordings), recordings, strict=True)
    ]


def in_order_of_time(analysed: Iterable[AnalysedRecording]) -> list[AnalysedRecording]:
    """The recordings in the order in which they were made."""
    return sorted(analysed, key=lambda each: each.recording.info.started.timestamp())


def by_stimulus(analysed: Iterable[AnalysedRecording]) -> dict[Stimulus, list[Viewing]]:
    """The viewings of each stimulus, in the order in which they happened.

    The stimuli are in order of name. Where different images share a name, the later ones are numbered.
    """
    viewings = defaultdict(list)
    for each in in_order_of_time(analysed):
        for stimulus, viewing in _cut_into_viewings(each):
            viewings[stimulus].append(viewing)

    taken: set[str] = set()
    renamed = {}
    for stimulus in natsorted(viewings, key=lambda stimulus: stimulus.name.casefold()):
        renamed[replace(stimulus, name=unique(stimulus.name, taken))] = viewings[stimulus]
    return renamed


def by_participant(viewings: Iterable[Viewing]) -> dict[str, list[Viewing]]:
    """Each participant's own viewings, with the participants in order of name."""
    own_viewings = defaultdict(list)
    for viewing in viewings:
        own_viewings[viewing.participant].append(viewing)
    return {name: own_viewings[name] for name in natsorted(own_viewings, key=str.casefold)}


def whole_screen(analysed: AnalysedRecording) -> Viewing:
    """All of a recording as one viewing of the screen, whatever was shown on it."""
    recording = analysed.recording
    samples = TimedPoints(recording.times_ms, durations_ms(recording.times_ms), recording.points_px)
    return Viewing(
        participant=analysed.participant,
        length_ms=float(samples.end_ms.max(initial=0)),
        samples=samples,
        fixations=analysed.fixations,
        pixels_per_degree=pixels_per_degree(recording.info.screen, recording.info.validation.distance_mm),
        accuracy_deg=_worst_accuracy_deg(recording.info),
    )


def _name_participants(recordings: list[Recording]) -> list[str]:
    """Names that differ only in letter case are one person's. A recording with no name goes by its folder's."""
    typed_names = [recording.info.participant for recording in recordings]
    spellings = {name.casefold(): name for name in typed_names if name}
    taken = set(spellings)
    return [
        spellings[name.casefold()] if name else unique(recording.folder.resolve().name, taken)
        for name, recording in zip(typed_names, recordings, strict=True)
    ]


def _worst_accuracy_deg(info: RecordingInfo) -> float:
    validations = [validation for validation in (info.validation, info.validation_after) if validation]
    return max(np.inf if validation.accuracy_deg is None else validation.accuracy_deg for validation in validations)


def _cut_into_viewings(analysed: AnalysedRecording) -> Iterator[tuple[Stimulus, Viewing]]:
    """A viewing for each image that was shown. A recording that logs no change of screen is one of the bare screen."""
    recording = analysed.recording
    whole = whole_screen(analysed)
    if not any(event.event in SCREEN_CHANGES for event in recording.events):
        screen = recording.info.screen
        yield Stimulus(f"Screen {screen.resolution}", screen.width_px, screen.height_px), whole
        return
    for event, end_ms in time_events(recording.events, whole.length_ms):
        if event.event == "stimulus" and end_ms > event.time_ms:
            stimulus = _stimulus_shown(event, recording.folder)
            yield stimulus, _cut(whole, stimulus, event, end_ms)


def _stimulus_shown(onset: LoggedEvent, recording_folder: Path) -> Stimulus:
    return Stimulus(
        name=onset.label,
        width_px=int(onset.image_width_px),
        height_px=int(onset.image_height_px),
        file=onset.file,
        picture=recording_folder / STIMULI_FOLDER / onset.file,
    )


def _cut(whole: Viewing, stimulus: Stimulus, onset: LoggedEvent, offset_ms: float) -> Viewing:
    """The part of a whole recording from an image's onset to its offset, in the image's own pixels."""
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
    )
