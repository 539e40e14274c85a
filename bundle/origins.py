"""Where each file of the bundle comes from: this project, Python, a wheel, or none of those."""

import sys
from collections.abc import Iterable, Mapping
from importlib.metadata import Distribution
from pathlib import Path

from contents import Entry
from layout import HERE, PACKAGES, ROOT

STANDARD_LIBRARY_ARCHIVE = "base_library.zip"
"""PyInstaller packs into this the modules that Python needs to start."""


class Origins:
    """Tells where a file comes from, by the lists of files that wheels keep."""

    def __init__(self, wheels: Mapping[str, Distribution]) -> None:
        self._wheels = wheels
        self._wheel_names = {
            Path(file.locate()).resolve(): name for name, wheel in wheels.items() for file in wheel.files or []
        }

    def wheel_name(self, entry: Entry) -> str | None:
        """The name of the wheel that holds a file, if one does."""
        return self._wheel_names.get(Path(entry.source).resolve())

    def wheels_of(self, entries: Iterable[Entry]) -> dict[str, Distribution]:
        """The wheels that any of these files come from."""
        names = set(map(self.wheel_name, entries))
        return {name: wheel for name, wheel in self._wheels.items() if name in names}

    def is_own_work_of_its_package(self, entry: Entry) -> bool:
        """Whether the licence of the project, Python or wheel that a file comes with is also that of the file.

        It is not so for the libraries of others that a wheel carries, in a folder such as `av.libs`.
        """
        source = Path(entry.source).resolve()
        if self.wheel_name(entry):
            return source.parent.suffix != ".libs"
        if is_from_python(entry):
            return entry.kind != "BINARY" or source.name.removeprefix("lib").startswith("python3")
        own_folders = HERE, *(ROOT / package for package in PACKAGES)
        return entry.name == STANDARD_LIBRARY_ARCHIVE or any(map(source.is_relative_to, own_folders))


def is_from_python(entry: Entry) -> bool:
    """Whether a file is part of the Python that runs the build, as opposed to something installed into it."""
    source = Path(entry.source).resolve()
    return source.is_relative_to(Path(sys.base_prefix).resolve()) and "site-packages" not in source.parts
