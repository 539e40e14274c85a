"""The files in a study's folder `stimuli`: finding one as a table names it, and copying others in."""

import filecmp
import os
import shutil
import unicodedata
from collections import defaultdict
from itertools import islice
from pathlib import Path

from pathvalidate import sanitize_filename

from app.storage.names import comparable, unique
from app.storage.recording import STIMULI_FOLDER
from calibration.files import replacing

PDF_SUFFIX = ".pdf"
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mpeg", ".ogv"})
MAX_FOLDERS = 1000


class StimulusFiles:
    """What the folder held when this was made, and what has been added through it."""

    def __init__(self, study: Path) -> None:
        self.folder = study / STIMULI_FOLDER
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for parent, _, names in islice(os.walk(self.folder), MAX_FOLDERS):
            within = Path(parent).relative_to(self.folder).as_posix()
            for name in names:
                self._by_name[_spelling(f"{within}/{name}")].append(Path(parent, name))

    def find(self, name: str) -> Path | None:
        """The file that a cell means, with or without `stimuli/` before it, however its system spells it."""
        spelling = _spelling(name)
        paths = self._by_name.get(spelling) or self._by_name.get(spelling.removeprefix(f"{STIMULI_FOLDER}/"), [])
        if len(paths) > 1:  # Linux can hold names that differ only in letter case.
            paths = [path for path in paths if name.endswith(path.name)]
        return paths[0] if paths else None

    def add(self, source: Path) -> Path:
        """Copy a file in, unless it is there already. Another file with its name keeps that name."""
        if source.resolve().is_relative_to(self.folder.resolve()):
            return self.folder / source.resolve().relative_to(self.folder.resolve())
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = sanitize_filename(Path(display_name(source)).stem, replacement_text="_")  # So that any system takes it.
        tried: set[str] = set()
        while True:
            name = unique(stem, tried) + source.suffix
            namesakes = self._by_name[_spelling(name)]
            if not namesakes:
                with source.open("rb") as original, replacing(self.folder / name) as copy:
                    shutil.copyfileobj(original, copy)
                namesakes.append(self.folder / name)
                return namesakes[0]
            if filecmp.cmp(source, namesakes[0], shallow=False):
                return namesakes[0]

    def name_of(self, path: Path) -> str:
        """What a cell calls one of the files."""
        return path.relative_to(self.folder).as_posix()


def display_name(path: Path) -> str:
    """The file's name as the same text on every system, though macOS stores accents apart from their letters."""
    valid_text = path.name.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", valid_text).strip()


def _spelling(name: str) -> str:
    return comparable(name.replace("\\", "/").removeprefix("./"))
