"""Chooses the native libraries: PyInstaller gathers all that anything links to, including what we then leave out."""

import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from functools import cache
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports, resolve_library_path

from contents import Entry
from layout import BuildError

COMPILED = "BINARY", "EXTENSION"

LEFT_TO_THE_SYSTEM = [
    # Every Linux desktop has these. Its graphics drivers, fonts and settings need its own versions.
    "libdbus-1.so.*",
    "libfontconfig.so.*",
    "libfreetype.so.*",
    "libgcc_s.so.*",
    "libgio-2.0.so.*",
    "libglib-2.0.so.*",
    "libgobject-2.0.so.*",
    "libgthread-2.0.so.*",
    "libmvec.so.*",
    "libstdc++.so.*",
    "libx11*.so.*",
    "libxau.so.*",
    "libz.so.*",
    # These are part of Windows 10 and later.
    "api-ms-win-*",
    "icuuc.dll",
    "ucrtbase.dll",
]

SHARED_ON_LINUX = {
    # The app never has OpenCV read a video file, but it cannot be loaded without an FFmpeg.
    # Pillow's libavif has a dav1d of its own, with which FFmpeg then decodes AV1. A test of the built bundle tries it.
    "opencv_python_headless.libs": ["libavcodec", "libavformat", "libavutil", "libswscale", "libavif", "libgfortran"],
}
"""By a wheel's folder, the libraries in it for which another copy in the bundle will do."""

LINUX_LIBRARY = re.compile(r"(?P<library>.+?)(-[0-9a-f]{8})*\.so\.(?P<major>\d+)[.\d]*")
"""Wheels put a hash into the name of each library that they carry."""


def prefer_pythons_own(entry: Entry) -> Entry:
    """Of two libraries with one name PyInstaller takes the first it meets, which may be too old for Python."""
    pythons_own = Path(sys.base_prefix, "lib", entry.name)
    return entry._replace(source=str(pythons_own)) if entry.kind == "BINARY" and pythons_own.is_file() else entry


def share_copies(entries: Sequence[Entry]) -> list[Entry]:
    """Replace each of `SHARED_ON_LINUX` by a link to the smallest other copy that has the same major version."""
    shared = []
    for entry in entries:
        copies = _other_copies(entry, entries)
        if copies:
            smallest = min(copies, key=lambda copy: Path(copy.source).stat().st_size)
            target = PurePath(smallest.name).relative_to(PurePath(entry.name).parent, walk_up=True)
            shared.append(Entry(entry.name, str(target), "SYMLINK"))
        else:
            shared.append(entry)
    return shared


def _other_copies(entry: Entry, entries: Sequence[Entry]) -> list[Entry]:
    folder = Path(entry.source).parent
    identity = _library_and_major(entry)
    if identity is None or identity[0] not in SHARED_ON_LINUX.get(folder.name, []):
        return []
    return [other for other in entries if _library_and_major(other) == identity and Path(other.source).parent != folder]


def _library_and_major(entry: Entry) -> tuple[str, str] | None:
    match = LINUX_LIBRARY.fullmatch(PurePath(entry.name).name)
    return (match["library"], match["major"]) if match and entry.kind == "BINARY" else None


@cache
def linked_names(library: str) -> list[str]:
    """The names of the files that a library itself links to."""
    if sys.platform == "linux":  # PyInstaller's answer there includes all that those link to in turn.
        headers = subprocess.run(["objdump", "-p", library], capture_output=True, text=True, check=True).stdout
        return re.findall(r"NEEDED +(\S+)", headers)
    return [name for name, _ in get_imports(library)]


def keep_needed(entries: Sequence[Entry], links_of: Callable[[str], list[str]] = linked_names) -> list[Entry]:
    """The entries, without the libraries that nothing links to any more and those that the system provides."""
    kept = {entry for entry in entries if not _is_only_linked_to(entry)}
    waiting = [entry for entry in kept if entry.kind in COMPILED]
    while waiting:
        entry = waiting.pop()
        names = [PurePath(entry.source).name] if entry.kind == "SYMLINK" else links_of(entry.source)
        wanted = {name.lower() for name in names if not _is_left_to_the_system(name)}
        found = {other for other in entries if PurePath(other.name).name.lower() in wanted} - kept
        kept |= found
        waiting += found
    return [entry for entry in entries if entry in kept]


def check_links(entries: Sequence[Entry], links_of: Callable[[str], list[str]] = linked_names) -> None:
    """Raise `BuildError` if a library is neither in the bundle nor on this computer. PyInstaller only warns."""
    bundled = {PurePath(entry.name).name.lower() for entry in entries}
    linked = {name for entry in entries if entry.kind in COMPILED for name in links_of(entry.source)}
    outside = [name for name in linked if name.lower() not in bundled and not _is_left_to_the_system(name)]
    missing = sorted(name for name in outside if resolve_library_path(name) is None)
    if missing:
        raise BuildError(f"The app needs libraries that this computer lacks: {', '.join(missing)}")


def _is_only_linked_to(entry: Entry) -> bool:
    """False for what is loaded by its path: modules, plugins, Python itself, and libraries such as MediaPipe's."""
    path = PurePath(entry.name)
    if entry.kind not in ("BINARY", "SYMLINK") or path.name.removeprefix("lib").startswith("python3"):
        return False
    return path.parent.as_posix() in (".", "PySide6", "PySide6/Qt/lib") or path.parent.suffix == ".libs"


def _is_left_to_the_system(name: str) -> bool:
    return any(fnmatch(name.lower(), pattern) for pattern in LEFT_TO_THE_SYSTEM)
