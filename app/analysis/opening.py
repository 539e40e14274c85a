"""Opens all that can be opened in some folders of recordings, and says what could not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from app.analysis.catalogue import Catalogue
from app.analysis.participants import describe_namesakes, describe_sittings, find_copies
from app.analysis.results import Choices, Results
from app.analysis.rules import Rules, read_rules
from app.analysis.studies import Studies
from app.analysis.summary import summarize_cut_off
from app.analysis.viewings import analyse_recordings
from app.storage.finding import find_recordings, holds_recording
from app.storage.recording import AREAS_FILE, INFO_FILE, Log, Recording, read_log, read_recording
from models.errors import UserError, explain

MAX_NAMED_PROBLEMS = 10


class OpenedStudy(NamedTuple):
    """One or more folders of recordings, as they were read."""

    results: Results
    """Of every recording that counts, and with no areas yet."""
    areas_files: list[Path]
    """Those that exist: beside each recording, and in each folder above it up to the one that was named."""


def study_folder(named: Path) -> Path:
    """The study that a user means by a folder: the folder itself or, if it is a recording, the one that holds it."""
    return named.resolve().parent if holds_recording(named) else named.resolve()


def open_study(folders: Sequence[Path], progress: Callable[[Sequence[Path]], Iterable[Path]] = iter) -> OpenedStudy:
    """Read the recordings in `folders`, as `progress` gives them. Raises `UserError` only if none can be read.

    One that was cut off is given the heatmap, fixations and blinks that it lacks.
    """
    found = find_recordings(folders)
    problems = list(found.problems)
    notes = list(found.problems)
    recordings = []
    for folder in progress(found.recordings):
        try:
            recordings.append(read_recording(folder))
        except (UserError, OSError) as error:
            problems.append(explain(error))
            notes.append(f"Left out {folder.resolve().name}. {explain(error)}")
    if not recordings:
        raise UserError(" ".join(problems[:MAX_NAMED_PROBLEMS]))

    copies = find_copies(recordings)
    notes += [f"Left out {copy.recording.folder}, which is a copy of {copy.original.folder}." for copy in copies]
    copied = {copy.recording.folder for copy in copies}
    studies = Studies()
    originals = [recording for recording in recordings if recording.folder not in copied]
    originals = _without_excluded(originals, studies, notes)
    summarize_cut_off(originals)
    for recording in originals:
        if recording.looks_problem:
            notes.append(f"{recording.folder.resolve().name} has no running accuracy. {recording.looks_problem}")
        if recording.stretches_problem:
            notes.append(f"{recording.folder.resolve().name} has no stretches. {recording.stretches_problem}")
    analysed = analyse_recordings(originals, copies)
    analysed = [each._replace(columns=studies.columns_of(each.recording)) for each in analysed]
    names = [each.participant for each in analysed]
    notes += describe_namesakes(originals, names)
    notes += describe_sittings(originals, names)
    notes += studies.describe_changes(originals)

    areas_files = _find_areas_files(folders, found.recordings)
    unread = _neighbours(found.recordings, areas_files) - {recording.folder.resolve() for recording in recordings}
    catalogue = Catalogue([*recordings, *_readable_logs(unread)])
    rules = _read_shared_rules(folders, notes)
    return OpenedStudy(Results(analysed, catalogue, notes).with_choices(Choices(rules)), areas_files)


def _read_shared_rules(folders: Sequence[Path], notes: list[str]) -> Rules:
    """Everyone is judged alike, by the first study's rules. If another's differ, `notes` is told."""
    first, *others = map(study_folder, folders)
    rules = read_rules(first)
    if any(read_rules(other) != rules for other in set(others)):
        notes.append(f"These studies have different rules for leaving data out, and those of {first} were used.")
    return rules


def _without_excluded(recordings: Sequence[Recording], studies: Studies, notes: list[str]) -> list[Recording]:
    """A sentence on each person who is excluded is added to `notes`. Raises `UserError` if nobody is left."""
    kept = []
    sentences: dict[str, None] = {}
    for recording in recordings:
        if reason := studies.exclusion_of(recording):
            sentences[f"Left out {recording.info.participant}, who is excluded: {reason.rstrip('.')}."] = None
        else:
            kept.append(recording)
    if not kept:
        raise UserError(" ".join(["Nobody is left.", *list(sentences)[:MAX_NAMED_PROBLEMS]]))
    notes += sentences
    return kept


def _find_areas_files(named: Iterable[Path], recordings: Iterable[Path]) -> list[Path]:
    named_folders = set(named)
    studies = {study_folder(folder) for folder in named_folders}
    for recording in recordings:
        studies.add(recording.resolve().parent)
        studies.update(above.resolve() for above in recording.parents if named_folders & set(above.parents))
    return sorted(study / AREAS_FILE for study in studies if (study / AREAS_FILE).exists())


def _neighbours(recordings: Iterable[Path], areas_files: Iterable[Path]) -> set[Path]:
    """The recordings, and all that lie beside their areas. Which image an area's name means depends on them all."""
    beside_areas = [info.parent for path in areas_files for info in path.parent.glob(f"*/{INFO_FILE}")]
    return {folder.resolve() for folder in (*recordings, *beside_areas)}


def _readable_logs(folders: Iterable[Path]) -> Iterator[Log]:
    for folder in folders:
        with suppress(UserError, OSError):
            yield read_log(folder)
