"""The names that are taken in a study, where recordings with one name count as one person."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime, BaseModel

from app.storage.names import comparable, original_name
from app.storage.recording import GAZE_FILE, INFO_FILE, MAX_INFO_BYTES

LEVELS = "*", "*/*"
"""A study holds recordings, or a folder of them for each person or day."""
LONG_AGO = datetime.fromtimestamp(0, UTC)
_CODE = re.compile(r"p(\d{1,9})")
_AROUND_NAME = re.compile(r"^\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d|( simulated)?( \(\d+\))?$")
"""What the window adds to a participant's name to name their recording's folder."""


class _RunHeading(BaseModel):
    seed: int
    rotation: int


class _Heading(BaseModel):
    """As much of recording.json as is needed here."""

    participant: str = ""
    started: AwareDatetime = LONG_AGO
    run: _RunHeading | None = None


class Recorded(NamedTuple):
    """One of a study's recordings."""

    folder: Path
    participant: str
    started: datetime
    run: _RunHeading | None
    """None unless it showed the study's trials."""


class Roster:
    """Who has been recorded in a study's folder, as of the time when this was made."""

    def __init__(self, study: Path) -> None:
        folders: set[Path] = set()
        for level in LEVELS:
            for file in (INFO_FILE, GAZE_FILE):
                with suppress(OSError):  # Starting a recording there will say what is wrong.
                    folders.update(path.parent for path in study.glob(f"{level}/{file}"))
        self.recordings = sorted(map(_read_heading, folders), key=lambda each: (each.started, each.folder))
        """In the order in which they were made."""
        self._by_name: dict[str, list[Recorded]] = defaultdict(list)
        for recorded in self.recordings:
            self._by_name[comparable(recorded.participant)].append(recorded)

    def __contains__(self, name: str) -> bool:
        return bool(name) and comparable(name) in self._by_name

    def recordings_of(self, name: str) -> list[Recorded]:
        """One person's recordings, in order."""
        return self._by_name.get(comparable(name), [])

    @property
    def names(self) -> list[str]:
        """Each person's name, as their first recording spells it."""
        return [own[0].participant for name, own in self._by_name.items() if name]

    @property
    def has_run_trials(self) -> bool:
        """Whether anyone has been shown the study's design."""
        return any(each.run for each in self.recordings)

    @property
    def next_code(self) -> str:
        """The code after the highest. A gap is not filled, since its code may be on someone's consent form."""
        numbers = [int(code[1]) for code in map(_CODE.fullmatch, self._by_name) if code]
        return f"P{max(numbers, default=0) + 1:02d}"


def _read_heading(folder: Path) -> Recorded:
    """If the description is damaged or has no name, the name is taken from the folder's."""
    path = folder / INFO_FILE
    heading = _Heading()
    with suppress(OSError, ValueError):
        if path.stat().st_size <= MAX_INFO_BYTES:
            heading = _Heading.model_validate_json(path.read_text(encoding="utf-8-sig"))
    name = heading.participant or original_name(_AROUND_NAME.sub("", folder.name)).strip()
    return Recorded(folder, name, heading.started, heading.run)
