"""The steps of the build. They run inside PyInstaller, which finds what the app imports and copies it."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from importlib.metadata import Distribution, distribution
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

import contents
from contents import Entry
from icons import write_icon
from layout import APP_NAME, BUNDLE, COMMAND, HERE, INTERNAL, PROJECT, ROOT, WORK
from libraries import check_links, keep_needed, prefer_pythons_own, share_copies
from licences import find_components, write_licences
from origins import Origins, is_from_python
from slimming import is_replaced, slim
from traces import check_for_traces, cleaned_copy, private_folders
from wheels import FULL_OPENCV, HEADLESS_OPENCV, fetch_headless_opencv, foreign_modules, required_wheels

BUILD_TOOLS = "pyinstaller", "pyinstaller-hooks-contrib"
"""Some of their code starts the bundle's programs."""
NAMESPACE_PACKAGE = "-"
"""What PyInstaller gives as the source of a package that has no file."""


def make_bundle() -> None:
    """Find what the app needs, check its licences, and write the bundle's folder."""
    wheels = required_wheels()
    excluded = [*foreign_modules(wheels), *contents.UNUSED_MODULES]
    search_path = [ROOT]
    if sys.platform == "linux":
        search_path.append(fetch_headless_opencv())
        sys.path.insert(0, str(search_path[-1]))
        del wheels[FULL_OPENCV]
        wheels[HEADLESS_OPENCV] = distribution(HEADLESS_OPENCV)
    origins = Origins(wheels | {name: distribution(name) for name in BUILD_TOOLS})

    analysis = _analyse(search_path, excluded)
    files = _choose_files(analysis)
    check_links(files)
    code = [Entry(*module) for module in (*analysis.scripts, *analysis.pure)]
    sources = [entry for entry in (*files, *code) if entry.kind != "SYMLINK" and entry.source != NAMESPACE_PACKAGE]
    components = find_components([entry for entry in sources if not is_replaced(entry.name)], origins)

    made_here = [entry for entry in files if entry.kind != "SYMLINK" and not origins.wheel_name(entry)]
    if sys.platform == "linux":
        files = [cleaned_copy(entry) if entry in made_here and is_from_python(entry) else entry for entry in files]
    programs = _make_programs(analysis)
    COLLECT(*programs, files, name=APP_NAME)
    if sys.platform == "linux":
        slim(INTERNAL)
    _write_metadata(origins.wheels_of(sources) | {PROJECT: distribution(PROJECT)})
    write_licences(components, BUNDLE / "Licences")
    _add_files_for_users()
    check_for_traces(
        files=[INTERNAL / entry.name for entry in made_here],
        programs=[BUNDLE / Path(program.name).name for program in programs],
        folders=private_folders(),
    )


def _analyse(search_path: Iterable[Path], excluded: list[str]) -> Analysis:
    return Analysis(
        [str(HERE / "entry.py")],
        pathex=list(map(str, search_path)),
        hiddenimports=[*contents.own_modules(), *contents.HIDDEN_MODULES],
        binaries=contents.hidden_libraries(),
        excludes=excluded,
        module_collection_mode=contents.modules_kept_as_text(),
    )


def _choose_files(analysis: Analysis) -> list[Entry]:
    found = [Entry(*file) for file in (*analysis.binaries, *analysis.datas)]
    used = [prefer_pythons_own(entry) for entry in found if contents.is_used(entry.name)]
    return [*keep_needed(share_copies(used)), *contents.own_data()]


def _make_programs(analysis: Analysis) -> list[EXE]:
    """On Windows a program either has a console or cannot print, so there are two."""
    code = PYZ(analysis.pure), analysis.scripts
    if sys.platform != "win32":
        return [EXE(*code, name=COMMAND, exclude_binaries=True)]
    icon = str(write_icon(WORK / "icon.ico"))
    return [
        EXE(*code, name=COMMAND, exclude_binaries=True, icon=icon),
        EXE(*code, name=APP_NAME, exclude_binaries=True, icon=icon, console=False),
    ]


def _write_metadata(wheels: Mapping[str, Distribution]) -> None:
    """Let the app read each package's version. The rest of what pip keeps would name folders of this computer."""
    for name, wheel in wheels.items():
        folder = INTERNAL / f"{name.replace('-', '_')}-{wheel.version}.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text(f"Name: {wheel.name}\nVersion: {wheel.version}\n", encoding="utf-8")


def _add_files_for_users() -> None:
    shutil.copyfile(HERE / "read-me.txt", BUNDLE / "Read me.txt")
    if sys.platform == "linux":
        write_icon(BUNDLE / f"{COMMAND}.png")
        shutil.copytree(HERE / "linux", BUNDLE, dirs_exist_ok=True)
