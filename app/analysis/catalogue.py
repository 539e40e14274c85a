"""Which of the images that a study showed are one stimulus, and what each stimulus is called.

An edition is an image as one file had it. Renaming a picture or saving it again makes a new edition of the same
stimulus, and replacing it with another picture of the same name makes a new stimulus.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from app.analysis.footage import is_screenshot
from app.analysis.likeness import look_alike, read_thumbnail
from app.analysis.timeline import ENDED_BY, SCREEN_CHANGES, VIEWED_EVENTS
from app.storage.event_log import LoggedEvent
from app.storage.names import UniqueNames, comparable
from app.storage.recording import STIMULI_FOLDER, Log, Recording, order_made
from app.storage.stretches import Stretch
from app.study.stimulus import Stimulus, bare_screen
from calibration.screen import Screen

_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{2,3}$", re.IGNORECASE)


class _Showing(NamedTuple):
    edition: Stimulus
    folder: Path
    """The recording's, as a real path."""


class Catalogue:
    """The stimuli of a whole study, so that none changes its name or size when recordings are left out."""

    def __init__(self, logs: Iterable[Log | Recording]) -> None:
        self._logs = sorted(logs, key=order_made)
        self._showings: list[_Showing] = []
        stretches = []
        for log in self._logs:
            folder = log.folder.resolve()
            self._showings += [_Showing(edition, folder) for edition in _editions_shown(log)]
            stretches += [_Showing(edition_marked(each, log.info.screen), folder) for each in log.stretches]
        self._showings += stretches  # Last, so that marking one renames nothing else.

        self._showings_of: dict[Stimulus, list[_Showing]] = defaultdict(list)
        for showing in self._showings:
            self._showings_of[showing.edition].append(showing)

        self._names = self.numbered_names()
        self._stimuli: dict[Stimulus, Stimulus] = {}
        self._notes: dict[Stimulus, list[str]] = defaultdict(list)
        self._sort_into_stimuli()

    def with_changed(self, recording: Recording) -> Catalogue:
        """The catalogue after one recording's stretches have changed."""
        return Catalogue(recording if log.folder == recording.folder else log for log in self._logs)

    def stimulus_of(self, edition: Stimulus) -> Stimulus:
        """The stimulus that an edition is of. It has the size of its first edition, and a name that no other has."""
        return self._stimuli[edition]

    def picture_of(self, edition: Stimulus) -> Path | None:
        """A copy of an edition, unless all are lost. Each recording has one, and any of them will do."""
        pictures = (showing.edition.picture for showing in self._showings_of[edition])
        return next((picture for picture in pictures if picture and picture.is_file()), None)

    def notes_on(self, stimulus: Stimulus) -> list[str]:
        """What users should know of how a stimulus was told from others, or pooled with them."""
        return self._notes.get(stimulus, [])

    def numbered_names(self, within: Path | None = None) -> dict[Stimulus, str]:
        """A name for each edition that was shown, or shown `within` a folder. Later ones of a name are numbered."""
        shown = (each.edition for each in self._showings if within is None or each.folder.is_relative_to(within))
        names = UniqueNames(set())
        return {edition: names.claim(edition.name) for edition in dict.fromkeys(shown)}

    def _sort_into_stimuli(self) -> None:
        """An edition is compared with the first that had its content, and with those of its name but for a suffix."""
        thumbnail = cache(lambda edition: read_thumbnail(self.picture_of(edition)))

        def are_one(earlier: Stimulus, later: Stimulus) -> bool:
            if earlier.name != later.name and self._folders(earlier) & self._folders(later):
                return False  # One person was shown both, so they are meant as two.
            return earlier.file == later.file or look_alike(thumbnail(earlier), thumbnail(later))

        first_with_content: dict[str, Stimulus] = {}
        firsts_by_stem: dict[str, list[Stimulus]] = defaultdict(list)
        for edition in self._showings_of:
            namesakes = firsts_by_stem[comparable(stem(edition.name))]
            candidates = list(namesakes)
            if edition.file in first_with_content:
                candidates.append(first_with_content[edition.file])
            elif edition.file:
                first_with_content[edition.file] = edition

            earlier = next((each for each in candidates if are_one(each, edition)), None)
            if earlier:
                self._add_edition(edition, self._stimuli[earlier])
            else:
                namesakes.append(edition)
                self._add_stimulus(edition)

    def _add_stimulus(self, edition: Stimulus) -> None:
        stimulus = replace(edition, name=self._names[edition], picture=self.picture_of(edition))
        self._stimuli[edition] = stimulus
        if stimulus.name != edition.name:
            self._notes[stimulus].append(
                f"From {self._first_shown_in(edition)} on, “{edition.name}” does not match the earlier "
                f"picture of that name, so it has results and areas of its own, as “{stimulus.name}”."
            )

    def _add_edition(self, edition: Stimulus, stimulus: Stimulus) -> None:
        self._stimuli[edition] = stimulus
        other_file = "another file" if edition.name == stimulus.name else f"the file “{edition.name}”"
        note = (
            f"From {self._first_shown_in(edition)} on, “{stimulus.name}” was shown from {other_file}. "
            "It looks the same, so they count as one."
        )
        if not edition.file:
            note = f"The trial “{edition.name}” of {self._first_shown_in(edition)} counts as “{stimulus.name}”."
        if (edition.size_px != stimulus.size_px).any():
            note += f" Results and areas are in the first one's {stimulus.width_px}×{stimulus.height_px} pixels."
        self._notes[stimulus].append(note)

    def _first_shown_in(self, edition: Stimulus) -> str:
        return self._showings_of[edition][0].folder.name

    def _folders(self, edition: Stimulus) -> set[Path]:
        return {showing.folder for showing in self._showings_of[edition]}


def stem(name: str) -> str:
    """An image's name without its suffix."""
    return _SUFFIX.sub("", name)


def is_of_bare_screen(events: Iterable[LoggedEvent]) -> bool:
    """Whether a recording logged no cross, image or trial. It may have kept screenshots."""
    changes = [event for event in events if event.event in (*SCREEN_CHANGES, *ENDED_BY)]
    has_screenshots = any(map(is_screenshot, changes))
    return all(has_screenshots and (is_screenshot(event) or event.event == "stimulus_end") for event in changes)


def edition_marked(stretch: Stretch, screen: Screen) -> Stimulus:
    """The screen under the name of a stretch."""
    return Stimulus(stretch.name, screen.width_px, screen.height_px)


def edition_shown(onset: LoggedEvent, recording_folder: Path) -> Stimulus:
    """The image of a `stimulus` event as that recording has it, or the screen under the name of a `trial`."""
    return Stimulus(
        name=onset.label,
        width_px=int(onset.image_width_px),
        height_px=int(onset.image_height_px),
        file=onset.file,
        picture=recording_folder.joinpath(STIMULI_FOLDER, onset.file) if onset.file else None,
    )


def _editions_shown(log: Log | Recording) -> list[Stimulus]:
    editions = [edition_shown(event, log.folder) for event in log.events if event.event in VIEWED_EVENTS]
    return [bare_screen(log.info.screen), *editions] if is_of_bare_screen(log.events) else editions
