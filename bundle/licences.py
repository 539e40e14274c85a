"""Finds the licence of everything in the bundle, and writes the texts with an index."""

import platform
import re
import shutil
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from importlib.metadata import Distribution, version
from pathlib import Path

from contents import Entry
from layout import APP_NAME, HERE, PROJECT, ROOT, BuildError
from origins import Origins

TEXTS = HERE / "licences"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
CODE_SUFFIXES = ".py", ".pyc", ".pyi", ".xml", ".h"
TEXTS_THAT_WHEELS_LACK = {
    "flatbuffers": ["Apache-2.0.txt"],
    "pyside6-essentials": ["LGPL-3.0.txt", "GPL-3.0.txt"],
    "shiboken6": ["LGPL-3.0.txt", "GPL-3.0.txt"],
}
MAX_LICENCE_NAME_LENGTH = 100
"""Some wheels give the whole text as the licence's name."""


@dataclass(frozen=True)
class Component:
    """One piece of software or data in the bundle."""

    name: str
    licence: str
    texts: Mapping[str, Path]
    """Each licence file, by the path that it gets in the folder of licences."""
    source: str = ""


@dataclass(frozen=True)
class Library:
    """An item of licences/libraries.toml, which explains the fields."""

    name: str
    files: list[str]
    licence: str
    texts: list[str] = field(default_factory=list)
    wheel: str = ""
    source: str = ""

    def has_file(self, file_name: str) -> bool:
        """Whether a file of this name is, or holds, this library."""
        return any(fnmatch(file_name.lower().removeprefix("lib"), pattern) for pattern in self.files)


def read_libraries() -> list[Library]:
    """The native libraries whose licences are known."""
    items = tomllib.loads((TEXTS / "libraries.toml").read_text(encoding="utf-8"))
    return [Library(name, **fields) for name, fields in items.items()]


def find_components(entries: Sequence[Entry], origins: Origins) -> list[Component]:
    """Everything that these files and modules are made of. Raises `BuildError` if any has no licence."""
    wheels = {name: describe_wheel(name, wheel) for name, wheel in origins.wheels_of(entries).items()}
    known = read_libraries()
    found: dict[str, Library] = {}
    unknown = set()
    for entry in entries:
        file_name = Path(entry.source).name
        matches = [library for library in known if entry.kind == "BINARY" and library.has_file(file_name)]
        found |= {library.name: library for library in matches}
        if not matches and not origins.is_own_work_of_its_package(entry):
            unknown.add(entry.source)
    if unknown:
        raise BuildError(
            "No licence is known for these files. Leave them out, or add them to bundle/licences/libraries.toml.\n"
            + "\n".join(sorted(unknown))
        )
    libraries = [describe_library(library, wheels) for library in found.values()]
    return [*_always_there(), *sorted([*wheels.values(), *libraries], key=lambda each: each.name.lower())]


def _always_there() -> list[Component]:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    python_texts = [path for folder in folders for path in Path(folder).glob("LICENSE*.txt")]
    if not python_texts:
        raise BuildError(f"The Python in {sys.base_prefix} has no licence file.")
    models_text = ROOT / "assets" / "mediapipe" / "LICENSE"
    return [
        Component(f"{APP_NAME} {version(PROJECT)}", "MIT", {"gaze-tracker/LICENSE": ROOT / "LICENSE"}),
        Component("MediaPipe's face models", "Apache-2.0", {"mediapipe-models/LICENSE": models_text}),
        Component(f"Python {platform.python_version()}", "PSF-2.0", {"python/LICENSE.txt": python_texts[0]}),
    ]


def describe_wheel(name: str, wheel: Distribution) -> Component:
    """A wheel with the licence files that it holds. Raises `BuildError` if there are none."""
    texts = _kept_texts(TEXTS_THAT_WHEELS_LACK.get(name, []))
    for file in wheel.files or []:
        if LICENCE_FILE.search(file.as_posix()) and file.suffix not in CODE_SUFFIXES:
            within = re.sub(r"^[^/]+/(licenses/)?", "", file.as_posix())
            texts[f"{name}/{within}"] = Path(file.locate())
    if not texts:
        raise BuildError(f"The wheel {name} holds no licence. Add one to TEXTS_THAT_WHEELS_LACK in bundle/licences.py.")
    return Component(f"{wheel.name} {wheel.version}", _licence_name(wheel), texts)


def _licence_name(wheel: Distribution) -> str:
    classifiers = wheel.metadata.get_all("Classifier") or []
    names = [
        wheel.metadata.get("License-Expression"),
        wheel.metadata.get("License"),
        *(line.rpartition(" :: ")[2] for line in classifiers if line.startswith("License")),
    ]
    return next((name for name in names if name and len(name) <= MAX_LICENCE_NAME_LENGTH), "As its text says")


def describe_library(library: Library, wheels: Mapping[str, Component]) -> Component:
    """A library with our copy of its text, or those of a wheel's that name it. Raises `BuildError` if none does."""
    texts = _kept_texts(library.texts)
    for name, wheel in wheels.items():
        if library.wheel and name.startswith(library.wheel):
            texts |= {place: path for place, path in wheel.texts.items() if _mentions(path, library.name)}
    if not texts:
        raise BuildError(f"No licence file of the wheel {library.wheel} names {library.name} any more.")
    return Component(library.name, library.licence, texts, library.source)


def _mentions(path: Path, name: str) -> bool:
    return name.lower().encode() in path.read_bytes().lower()


def _kept_texts(names: Iterable[str]) -> dict[str, Path]:
    return {f"texts/{name}": TEXTS / name for name in names}


def write_licences(components: Iterable[Component], folder: Path) -> None:
    """Copy each component's texts into a folder, and list them all in its Index.txt."""
    lines = ["Everything in this copy of Gaze Tracker, with its licence and the files here that hold its text.", ""]
    for component in components:
        lines += [component.name, f"    Licence: {component.licence}"]
        if component.source:
            lines.append(f"    Source: {component.source}")
        for place, path in component.texts.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / place)
            lines.append(f"    {place}")
        lines.append("")
    (folder / "Index.txt").write_text("\n".join(lines), encoding="utf-8")
