"""The installed wheels that the app depends on, told apart from whatever else a developer has installed."""

import subprocess
import sys
import tomllib
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, packages_distributions, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from layout import PROJECT, ROOT, WORK

FULL_OPENCV = "opencv-contrib-python"
HEADLESS_OPENCV = "opencv-python-headless"


def required_wheels() -> dict[str, Distribution]:
    """The app's dependencies on this system and all of theirs, by canonical name."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    waiting = _applicable(project["dependencies"], extras=set())
    seen = set()
    wheels: dict[str, Distribution] = {}
    while waiting:
        requirement = waiting.pop()
        if requirement not in seen:
            seen.add(requirement)
            wheel = distribution(requirement.name)
            wheels[canonicalize_name(wheel.name)] = wheel
            waiting += _applicable(wheel.requires or [], requirement.extras)
    return wheels


def _applicable(lines: Iterable[str], extras: set[str]) -> list[Requirement]:
    return [
        requirement
        for requirement in map(Requirement, lines)
        if requirement.marker is None or any(requirement.marker.evaluate({"extra": extra}) for extra in {"", *extras})
    ]


def foreign_modules(wheels: Iterable[str]) -> list[str]:
    """The installed top-level modules that none of these wheels provides. Libraries import many such if they can."""
    wanted = {PROJECT, *wheels}
    return sorted(
        module
        for module, providers in packages_distributions().items()
        if wanted.isdisjoint(map(canonicalize_name, providers)) and module not in sys.stdlib_module_names
    )


def fetch_headless_opencv() -> Path:
    """A folder with the installed release of OpenCV, built without its own windows and extra modules.

    On Linux the full one is twice the size, since it holds a second Qt. MediaPipe requires it, and both are `cv2`,
    so this one cannot be installed beside it.
    """
    release = version(FULL_OPENCV)
    folder = WORK / f"{HEADLESS_OPENCV}-{release}"
    if not folder.exists():
        install = sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"
        subprocess.run([*install, "--target", folder, f"{HEADLESS_OPENCV}=={release}"], check=True)
    return folder
