"""Where profiles and recordings go."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from urllib.parse import unquote

import platformdirs

PROFILE_SUFFIX = ".gazeprofile"
MAX_NAME_BYTES = 200
TIME_IN_NAMES = "%Y-%m-%d %H.%M.%S"
# Windows also drops a last dot, and takes some names for devices.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE)


def recordings_folder() -> Path:
    return platformdirs.user_documents_path() / "Gaze Tracker"


def profiles_folder(simulated: bool) -> Path:
    """The simulated person's profiles are kept apart, so that they are never offered to a real one."""
    return platformdirs.user_data_path("gaze-tracker", False) / ("demo-profiles" if simulated else "profiles")


def safe_name(text: str) -> str:
    """A file name that every system takes, and that `unquote` turns back unless it had to be cut."""
    safe = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", text.strip())
    return safe.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")


def unique(name: str, taken: set[str], pattern: str = "{} ({})") -> str:
    """`name`, numbered if need be, whatever the letter case. It is added to `taken`."""
    candidates = chain([name], (pattern.format(name, number) for number in count(2)))
    taken.add((free := next(each for each in candidates if each.casefold() not in taken)).casefold())
    return free


def profile_path(name: str, simulated: bool) -> Path:
    return profiles_folder(simulated) / (safe_name(name) + PROFILE_SUFFIX)


def profile_name(path: Path) -> str:
    return unquote(path.stem)


def saved_profiles(simulated: bool) -> list[Path]:
    """The newest first."""
    return sorted(profiles_folder(simulated).glob("*" + PROFILE_SUFFIX), key=lambda path: -path.stat().st_mtime)


def dated_folder(parent: Path, suffix: str = "") -> Path:
    """Make a new folder, never one that exists."""
    parent.mkdir(parents=True, exist_ok=True)
    name, copies = f"{datetime.now():{TIME_IN_NAMES}}{suffix}", count(2)
    folder = parent / name
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = parent / f"{name} ({next(copies)})"
