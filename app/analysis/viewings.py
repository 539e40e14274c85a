"""Viewings: one person's gaze over one stretch of a recording. `trials.py` cuts a recording into them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from natsort import natsort_keygen

from app.analysis.accuracy import accuracy_of, current_accuracy_deg
from app.analysis.fixations import Fixations, find_fixations
from app.analysis.flags import Flag, flag_loss, flag_recording, in_order
from app.analysis.footage import Footage
from app.analysis.participants import Copy, name_participants
from app.analysis.timed_points import NO_POINTS, TimedPoints
from app.storage.gaps import durations_ms
from app.storage.recording import Recording, order_made, read_recording
from app.storage.run_info import PlannedTrial
from calibration.validation.quality import pixels_per_degree
from models.geometry import Array

_name_order = cache(natsort_keygen(str.casefold))
"""Sorts P2 before P10. It is slow, and is asked for the same names on every stimulus."""


class AnalysedRecording(NamedTuple):
    """A recording with its fixations, and the name under which its participant appears in results."""

    participant: str
    recording: Recording
    fixations: Fixations
    columns: Mapping[str, str] = {}
    """The participant's, from their study."""

    def with_renewed(self, recording: Recording) -> AnalysedRecording:
        """This with a recording in place of its own, if that is a newer state of its own. Otherwise it is unchanged."""
        return self._replace(recording=recording) if recording.folder == self.recording.folder else self


class Trial(NamedTuple):
    """Where in which recording a viewing belongs."""

    recording: str = ""
    """The name of its folder."""
    number: int = 1
    start_ms: float = 0.0
    condition: str = ""
    planned: PlannedTrial | None = None
    """As the study's design had it. The fields below mean nothing without this."""
    seed: int | None = None
    is_finished: bool = False
    response: str = ""
    """The key, the click or the answer that ended it."""
    reaction_ms: float = math.nan

    @property
    def columns(self) -> Mapping[str, str]:
        """The researcher's own."""
        return self.planned.columns if self.planned else {}


class Viewing(NamedTuple):
    """One showing of a stimulus to one person. Times count from its onset, and points are in its own pixels."""

    participant: str
    length_ms: float
    samples: TimedPoints
    """The filtered gaze."""
    fixations: Fixations
    pixels_per_degree: Array
    """(2,): across and down, in the stimulus's pixels."""
    accuracy_deg: float | None
    """The worse of the validations that hold for it, or None if one has no figure."""
    recording_flags: tuple[Flag, ...] = ()
    left_over: int = 0
    """How many of the first fixations only go on where the eyes rested before the onset, such as on the cross."""
    trial: Trial = Trial()
    clicks: TimedPoints = NO_POINTS
    footage: Footage | None = None
    participant_columns: Mapping[str, str] = {}
    current_accuracy_deg: float | None = None
    """The worst figure that was measured at this sitting, which the rules judge."""
    excluded: str = ""
    """Why the rules leave it out of the means and the pooled pictures. It is empty if they do not."""

    @property
    def tracked_ms(self) -> float:
        """For how much of its length there was gaze."""
        return self.samples.gaze_ms

    def between(self, start_ms: float, end_ms: float) -> Viewing:
        """The viewing with only the samples between two times, which then count from the first."""
        if start_ms <= 0 and end_ms >= self.length_ms:
            return self
        length_ms = max(min(end_ms, self.length_ms) - start_ms, 0)
        return self._replace(length_ms=length_ms, samples=self.samples.during(start_ms, end_ms))


def analyse(folders: Iterable[Path]) -> list[AnalysedRecording]:
    """Read the recording in each folder, and find its fixations. Raises `UserError` if one cannot be read."""
    return analyse_recordings([read_recording(folder) for folder in folders])


def analyse_recordings(recordings: Sequence[Recording], copies: Iterable[Copy] = ()) -> list[AnalysedRecording]:
    """Name each recording's participant, and find its fixations. `copies` are those that were left out as such."""
    return [
        AnalysedRecording(participant, recording, find_fixations(recording))
        for participant, recording in zip(name_participants(recordings, copies), recordings, strict=True)
    ]


def in_order_of_time(analysed: Iterable[AnalysedRecording]) -> list[AnalysedRecording]:
    """The recordings in the order in which they were made."""
    return sorted(analysed, key=lambda each: order_made(each.recording))


def by_participant(viewings: Iterable[Viewing]) -> dict[str, list[Viewing]]:
    """Each participant's own viewings, with the participants in order of name."""
    own_viewings = defaultdict(list)
    for viewing in viewings:
        own_viewings[viewing.participant].append(viewing)
    return {name: own_viewings[name] for name in sorted(own_viewings, key=_name_order)}


def by_participant_and_condition(viewings: Iterable[Viewing]) -> Iterator[list[Viewing]]:
    """Each participant's own viewings, apart for each condition."""
    for own_viewings in by_participant(viewings).values():
        by_condition = defaultdict(list)
        for viewing in own_viewings:
            by_condition[viewing.trial.condition].append(viewing)
        yield from by_condition.values()


def describe_people(viewings: Iterable[Viewing]) -> str:
    """The name of the one person whose viewings these are, or such as "12 participants"."""
    participants = {viewing.participant for viewing in viewings}
    return participants.pop() if len(participants) == 1 else f"{len(participants)} participants"


def tracked_share(viewings: Sequence[Viewing]) -> float:
    """The share of the viewings' time that has gaze."""
    shown_ms = sum(viewing.length_ms for viewing in viewings)
    return sum(viewing.tracked_ms for viewing in viewings) / shown_ms if shown_ms > 0 else 0.0


def flag_viewings(viewings: Sequence[Viewing]) -> tuple[Flag, ...]:
    """Every reason to doubt one person's viewings, taken together."""
    of_recordings = [flag for viewing in viewings for flag in viewing.recording_flags]
    return in_order([*of_recordings, *flag_loss(tracked_share(viewings))])


def whole_screen(analysed: AnalysedRecording) -> Viewing:
    """All of a recording as one viewing of the screen, whatever was shown on it."""
    recording = analysed.recording
    samples = TimedPoints(recording.times_ms, durations_ms(recording.times_ms), recording.points_px)
    return Viewing(
        participant=analysed.participant,
        length_ms=_length_ms(recording, samples),
        samples=samples,
        fixations=analysed.fixations,
        pixels_per_degree=pixels_per_degree(recording.info.screen, recording.info.validation.distance_mm),
        accuracy_deg=accuracy_of(recording.info).worst_deg,
        recording_flags=flag_recording(recording),
        trial=Trial(recording.folder.resolve().name),
        participant_columns=analysed.columns,
        current_accuracy_deg=current_accuracy_deg(recording),
    )


def _length_ms(recording: Recording, samples: TimedPoints) -> float:
    """Where gaze.csv has lost rows, the recording's count of them and its events still show how long it ran."""
    sampled_ms = float(samples.end_ms.max(initial=0))
    if not recording.missing_samples:
        return sampled_ms
    usual_ms = float(np.median(samples.duration_ms)) if len(samples) else 0.0
    counted_ms = usual_ms * (len(samples) + recording.missing_samples)
    logged_ms = recording.events[-1].time_ms if recording.events else 0.0
    return max(sampled_ms, counted_ms, logged_ms)
