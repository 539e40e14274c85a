"""What the saved studies round some recordings say of them: who is excluded, their columns, and changes of design."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from app.storage.recording import Recording, order_made
from app.study.changes import describe_changes, read_changes
from app.study.people import People
from app.study.settings import is_study, read_settings


class Studies:
    """Each study's files are read once. A method raises `UserError` if one that it needs cannot be."""

    def __init__(self) -> None:
        self._people_in = cache(_read_people)
        self._study_round = cache(_study_round)

    def exclusion_of(self, recording: Recording) -> str:
        """Why its participant is left out of the results. It is empty if they are not."""
        people = self._people_of(recording)
        return people.exclusion_of(recording.info.participant) if people else ""

    def columns_of(self, recording: Recording) -> Mapping[str, str]:
        """Its participant's cell in each of the researcher's own columns."""
        people = self._people_of(recording)
        return people.own_columns_of(recording.info.participant) if people else {}

    def describe_changes(self, recordings: Sequence[Recording]) -> Iterator[str]:
        """A note for each study whose design was changed between two of these recordings."""
        by_study = defaultdict(list)
        for recording in sorted(recordings, key=order_made):
            if recording.info.run and (study := self._study_of(recording)):
                by_study[study].append(recording.info)
        for study, infos in by_study.items():
            changes = [each for each in read_changes(study) if infos[0].started < each.time <= infos[-1].started]
            if changes:
                first_after = next(info for info in infos if info.started >= changes[0].time)
                yield (
                    f"Not everyone had the same design, which was first changed before {first_after.participant}. "
                    f"{describe_changes(changes)}"
                )

    def _people_of(self, recording: Recording) -> People | None:
        study = self._study_of(recording)
        return self._people_in(study) if study else None

    def _study_of(self, recording: Recording) -> Path | None:
        return self._study_round(recording.folder.resolve().parent)


def _study_round(folder: Path) -> Path | None:
    """The study that this folder of recordings is, or lies in. It looks as deep as `Roster` does."""
    return next(filter(is_study, [folder, folder.parent]), None)


def _read_people(study: Path) -> People:
    read_settings(study)  # It refuses a study of a newer format.
    return People(study)
