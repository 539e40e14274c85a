"""Finds the recordings in the folders that a user names, however they were sorted into subfolders."""

import os
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from app.storage.recording import GAZE_FILE, INFO_FILE
from models.errors import UserError, explain

MAX_DEPTH = 20
MAX_FOLDERS = 50_000
"""More than any study has, so that choosing a whole disk by mistake is refused within seconds."""


class Found(NamedTuple):
    """The outcome of a search."""

    recordings: list[Path]
    """The folders that hold a recording or what is left of one, each once."""
    problems: list[str]
    """A sentence for each folder that could not be searched, or that was named and holds no recording."""


def holds_recording(folder: Path) -> bool:
    """Whether a folder has a recording's description or its samples. It takes both to open it."""
    return os.path.lexists(folder / INFO_FILE) or os.path.lexists(folder / GAZE_FILE)


def find_recordings(folders: Iterable[Path]) -> Found:
    """The recordings in `folders` and at any depth below. Raises `UserError` if a folder is missing or vast."""
    by_real_path: dict[Path, Path] = {}
    problems = []
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"There is no recording at {folder}, which is not a folder.")
        found = _search(folder)
        problems += found.problems
        if not found.recordings and not found.problems:
            problems.append(f"There is no recording in {folder}.")
        for recording in found.recordings:
            by_real_path.setdefault(recording.resolve(), recording)
    return Found(list(by_real_path.values()), problems)


def _search(top: Path) -> Found:
    """Links are followed, but to each folder only once. Hidden folders, such as a wastebasket, are not searched."""
    recordings = []
    problems = []
    seen = set()
    waiting = deque([(top, 0)])
    while waiting:
        folder, depth = waiting.popleft()
        real_path = folder.resolve()
        if real_path in seen:
            continue
        seen.add(real_path)
        if depth > MAX_DEPTH or len(seen) + len(waiting) > MAX_FOLDERS:
            raise UserError(
                f"The folder {top} is over the limit of {MAX_FOLDERS:,} folders or {MAX_DEPTH} levels, "
                "so choose the study's own folder."
            )
        if holds_recording(folder):
            recordings.append(folder)
        if depth > 0 and folder.name.startswith("."):
            continue
        try:
            waiting.extend((subfolder, depth + 1) for subfolder in _subfolders(folder))
        except OSError as error:
            problems.append(explain(error))
    return Found(natsorted(recordings, key=str), problems)


def _subfolders(folder: Path) -> list[Path]:
    with os.scandir(folder) as entries:
        return sorted(folder / entry.name for entry in entries if os.path.isdir(entry))
