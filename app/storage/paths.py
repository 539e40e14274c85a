"""Where profiles and recordings go."""

import os
import sys
from datetime import datetime
from pathlib import Path

import platformdirs
from platformdirs.unix import Unix

from app.storage.names import TIME_IN_NAMES, original_name, safe_name, unique
from calibration.files import write_atomic

PROFILE_SUFFIX = ".gazeprofile"


def recordings_folder() -> Path:
    """Where recordings go unless the user chooses another folder.

    They may hold names and pictures of the screen, and on Windows and macOS, Documents is often copied to the cloud.
    """
    parent = Path.home() if sys.platform in ("win32", "darwin") else platformdirs.user_documents_path()
    return parent / "Gaze Tracker"


def settings_file() -> Path:
    """Where the window keeps its settings. It is Qt's usual place, which on a Mac is that of Linux."""
    folders = platformdirs.PlatformDirs if sys.platform == "win32" else Unix
    return folders("gaze-tracker", appauthor=False, roaming=True).user_config_path / "settings.ini"


def profiles_folder(simulated: bool) -> Path:
    """Where the window saves profiles. The simulated person's are kept apart, so that no real one is offered them."""
    return _data_folder() / ("demo-profiles" if simulated else "profiles")


def last_fault_file() -> Path:
    """Where the description of the last unexpected error is kept."""
    return _data_folder() / "last-fault.txt"


def profile_path(name: str, simulated: bool) -> Path:
    """The file for a profile with the name that the user typed."""
    return profiles_folder(simulated) / (safe_name(name) + PROFILE_SUFFIX)


def profile_name(path: Path) -> str:
    """The name under which a profile's file is shown."""
    return original_name(path.stem)


def saved_profiles(simulated: bool) -> list[Path]:
    """The files of the profiles that the window has saved, the newest first."""
    files = profiles_folder(simulated).glob(f"*{PROFILE_SUFFIX}")
    return sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)


def dated_path(parent: Path, prefix: str = "", suffix: str = "", extension: str = "") -> Path:
    """A path that is named after this moment, and that nothing has yet. It is numbered if need be."""
    name = f"{prefix}{datetime.now():{TIME_IN_NAMES}}{suffix}"
    tried: set[str] = set()
    while True:
        path = parent / (unique(name, tried) + extension)
        if not os.path.lexists(path):
            return path


def dated_copy(path: Path) -> Path:
    """Where to keep a file of the user's that must give up its name, such as "areas until 2027-01-05 10.30.00.csv"."""
    return dated_path(path.parent, prefix=f"{path.stem} until ", extension=path.suffix)


def keep_copy_if_typed(path: Path, as_we_write_it: bytes) -> None:
    """A table that is not as we would write it was typed, and may hold notes that rewriting it would lose."""
    if path.exists() and (content := path.read_bytes()) != as_we_write_it:
        write_atomic(dated_copy(path), content)


def dated_folder(parent: Path, suffix: str = "") -> Path:
    """Make a new folder that is named after this moment. It is numbered if another program took the name first."""
    parent.mkdir(parents=True, exist_ok=True)
    while True:
        folder = dated_path(parent, suffix=suffix)
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder


def _data_folder() -> Path:
    return platformdirs.user_data_path("gaze-tracker", appauthor=False)
