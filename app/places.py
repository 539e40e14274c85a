"""Where profiles and recordings go."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

import platformdirs

PROFILE_SUFFIX = ".gazeprofile"


def recordings_folder() -> Path:
    return platformdirs.user_documents_path() / "Gaze Tracker"


def profiles_folder(simulated: bool) -> Path:
    """The simulated person's profiles are kept apart, so that they are never offered to a real one."""
    return platformdirs.user_data_path("gaze-tracker", False) / ("demo-profiles" if simulated else "profiles")


def profile_path(name: str, simulated: bool) -> Path:
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*%]', lambda match: quote(match[0], safe=""), name.strip())
    return profiles_folder(simulated) / (safe + PROFILE_SUFFIX)


def profile_name(path: Path) -> str:
    return unquote(path.stem)


def saved_profiles(simulated: bool) -> list[Path]:
    """The newest first."""
    return sorted(profiles_folder(simulated).glob("*" + PROFILE_SUFFIX), key=lambda path: -path.stat().st_mtime)


def dated_folder(parent: Path, suffix: str = "") -> Path:
    """Make a new folder, never one that exists."""
    parent.mkdir(parents=True, exist_ok=True)
    name, copies = f"{datetime.now():%Y-%m-%d %H.%M.%S}{suffix}", count(2)
    folder = parent / name
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = parent / f"{name} ({next(copies)})"
