"""Who each recording is of, and which recordings are only copies of others.

A name stands for one person only within a study's folder, since every study starts its codes at P01.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.storage.names import comparable, unique
from app.storage.recording import Recording, order_made
from calibration.validation.result import Validation

SAME_WITHIN = 0.51
"""In pixels and milliseconds. A spreadsheet may have rounded a copy's samples to whole ones."""


class Copy(NamedTuple):
    """A recording that holds nothing that its original lacks."""

    recording: Recording
    original: Recording


class _Person(NamedTuple):
    """What all of one person's recordings have in common."""

    name: str
    """As `comparable` gives it. It is empty for a recording with no participant."""
    home: Path
    """The study's folder or, with no name, the recording's own."""
    is_simulated: bool


def find_copies(recordings: Iterable[Recording]) -> list[Copy]:
    """The recordings that repeat another. The original is the most complete, or else has the shortest path."""
    originals: dict[tuple[float, str], list[Recording]] = defaultdict(list)
    copies = []
    for recording in sorted(recordings, key=_claim_to_be_original):
        info = recording.info
        begun_together = originals[info.started.timestamp(), comparable(info.participant)]
        original = next((each for each in begun_together if _repeats(recording, each)), None)
        if original:
            copies.append(Copy(recording, original))
        else:
            begun_together.append(recording)
    return copies


def name_participants(recordings: Sequence[Recording], copies: Iterable[Copy] = ()) -> list[str]:
    """The name in the results for each recording's participant, whatever order the recordings are given in.

    Different people with one name are told apart by their folders, as in "P01 (Pilot)". Where two folders hold
    `copies` of one recording, its name means the same person in both.
    """
    same_as = {_person(copy.recording): _person(copy.original) for copy in copies}
    people = [same_as.get(person, person) for person in map(_person, recordings)]

    spellings: dict[_Person, str] = {}
    for person, recording in sorted(zip(people, recordings, strict=True), key=lambda pair: order_made(pair[1])):
        spellings.setdefault(person, recording.info.participant.strip() or person.home.name)

    namesakes = defaultdict(list)
    for person, spelling in spellings.items():
        namesakes[comparable(spelling)].append(person)

    taken = {spellings[group[0]].casefold() for group in namesakes.values() if len(group) == 1}
    names = dict(spellings)
    for group in namesakes.values():
        if len(group) > 1:
            for person, difference in zip(group, _differences(group), strict=True):
                spelling = spellings[person]
                names[person] = unique(f"{spelling} ({difference})" if difference else spelling, taken)
    return [names[person] for person in people]


def describe_namesakes(recordings: Sequence[Recording], names: Sequence[str]) -> list[str]:
    """A sentence for each typed name that `name_participants` gave to several people."""
    by_typed_name = defaultdict(set)
    for recording, name in zip(recordings, names, strict=True):
        if recording.info.participant:
            by_typed_name[comparable(recording.info.participant)].add(name)
    return [
        f"{' and '.join(sorted(group))} count as different people. "
        "If they are one person, put their recordings in one folder."
        for group in by_typed_name.values()
        if len(group) > 1
    ]


def describe_sittings(recordings: Sequence[Recording], names: Sequence[str]) -> list[str]:
    """A sentence on those who sat down more than once, since their name may have been given to a second person."""
    sittings: dict[str, list[tuple[date, Validation]]] = defaultdict(list)
    for recording, name in zip(recordings, names, strict=True):
        sitting = recording.info.started.date(), recording.info.validation
        if sitting not in sittings[name]:
            sittings[name].append(sitting)
    returned = [name for name in sittings if len(sittings[name]) > 1]
    if not returned:
        return []
    return [
        f"Recorded at more than one sitting, and counted as one person each: {', '.join(returned)}. "
        "If two people shared a name, move one's recordings to a subfolder."
    ]


def _claim_to_be_original(recording: Recording) -> tuple[int, int, int, bool, int, str]:
    """A key that sorts the most complete recording first, and among equals the one with the shortest path."""
    path = str(recording.folder.resolve())
    return (
        -len(recording.times_ms),
        -int(np.isfinite(recording.points_px).sum()),
        -len(recording.events),
        recording.info.validation_after is None,
        len(path),
        path,
    )


def _repeats(shorter: Recording, longer: Recording) -> bool:
    """Whether two recordings have the same events and samples, as far as both go."""
    for ours, theirs in zip(shorter.events, longer.events, strict=False):
        if (ours.event, ours.file) != (theirs.event, theirs.file) or abs(ours.time_ms - theirs.time_ms) > SAME_WITHIN:
            return False
    # Samples are paired by their times, since rows may have been deleted from the copy.
    rows = np.searchsorted(longer.times_ms, shorter.times_ms - SAME_WITHIN).clip(max=len(longer.times_ms) - 1)
    has_gaze = np.isfinite(shorter.raw_points_px)
    if not has_gaze.any():
        return not np.isfinite(longer.raw_points_px[rows]).any()
    # Points may have been blanked in the copy too, as when it is cleaned in a spreadsheet.
    return np.allclose(shorter.raw_points_px[has_gaze], longer.raw_points_px[rows][has_gaze], rtol=0, atol=SAME_WITHIN)


def _person(recording: Recording) -> _Person:
    folder = recording.folder.resolve()
    name = comparable(recording.info.participant)
    if not name:
        return _Person(name, folder, recording.info.simulated)
    # A folder that is named after the person is theirs, and the study is the one above it.
    own_folder = folder.parent if comparable(folder.parent.name) == name else folder
    return _Person(name, own_folder.parent, recording.info.simulated)


def _differences(namesakes: Sequence[_Person]) -> list[str]:
    """What sets each apart: as little of the end of their study's path as will do, and whether they are simulated."""
    studies = [person.home if person.name else person.home.parent for person in namesakes]
    distinct = set(studies)
    length = 0
    while len({_last_parts(study, length) for study in distinct}) < len(distinct):
        length += 1
    has_real_person = not all(person.is_simulated for person in namesakes)

    differences = []
    for person, study in zip(namesakes, studies, strict=True):
        words = list(_last_parts(study, length))
        if person.is_simulated and has_real_person:
            words.append("simulated")
        differences.append(", ".join(words))
    return differences


def _last_parts(path: Path, count: int) -> tuple[str, ...]:
    return path.parts[-count:] if count else ()
