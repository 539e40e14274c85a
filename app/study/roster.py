"""The names that are taken in a study, where recordings with one name count as one person."""

import json
import re
from contextlib import suppress
from pathlib import Path

from app.storage.names import comparable, original_name
from app.storage.recording import GAZE_FILE, INFO_FILE, MAX_INFO_BYTES

LEVELS = "*", "*/*"
"""A study holds recordings, or a folder of them for each person or day."""
_CODE = re.compile(r"p(\d{1,9})")
_AROUND_NAME = re.compile(r"^\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d|( simulated)?( \(\d+\))?$")
"""What the window adds to a participant's name to name their recording's folder."""


class Roster:
    """Who has been recorded in a study's folder, as of the time when this was made."""

    def __init__(self, study: Path) -> None:
        folders: set[Path] = set()
        for level in LEVELS:
            for file in (INFO_FILE, GAZE_FILE):
                with suppress(OSError):  # Starting a recording there will say what is wrong.
                    folders.update(path.parent for path in study.glob(f"{level}/{file}"))
        self._names = {comparable(_participant(folder)) for folder in folders}

    def __contains__(self, name: str) -> bool:
        return bool(name) and comparable(name) in self._names

    @property
    def next_code(self) -> str:
        """The code after the highest. A gap is not filled, since its code may be on someone's consent form."""
        numbers = [int(code[1]) for code in map(_CODE.fullmatch, self._names) if code]
        return f"P{max(numbers, default=0) + 1:02d}"


def _participant(recording: Path) -> str:
    """The name in a recording's description or, if that is damaged or has none, in its folder's name."""
    path = recording / INFO_FILE
    with suppress(OSError, ValueError, LookupError, TypeError):
        if path.stat().st_size <= MAX_INFO_BYTES and (name := json.loads(path.read_bytes())["participant"]):
            return str(name)
    return original_name(_AROUND_NAME.sub("", recording.name))
