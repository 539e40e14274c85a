"""The report that a user can send us. Importing this loads nothing slow.

Every line is listed here, and is made of numbers and of words from our own code. No name of a person, a computer, a
camera, a monitor or a file is ever looked at, so there is nothing to clean out of it.
"""

import platform
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from app.sources import backends
from app.storage.failures import last_saved_fault, recent_failures
from app.storage.release import DISTRIBUTION

LIBRARIES = (
    *("mediapipe", "opencv-contrib-python", "opencv-python-headless", "onnxruntime", "onnxruntime-gpu"),
    *("numpy", "av", "PySide6-Essentials"),
)
WINDOW_SYSTEMS = "windows", "cocoa", "xcb", "wayland"
PROMISE = "It holds no picture, name or path of yours."


class MonitorSize(NamedTuple):
    """A monitor's own pixels, and how much the system enlarges what is on it."""

    width_px: int
    height_px: int
    scale: float


class Equipment(NamedTuple):
    """What is known of the equipment in use. Whatever is not is left out of the report."""

    network_device: str = ""
    """As `GazeNetwork.device` gives it."""
    frame_size: tuple[int, int] | None = None
    rate_hz: float = 0
    is_simulated: bool = False
    window_system: str = ""
    monitors: Sequence[MonitorSize] = ()


def problem_report(equipment: Equipment) -> str:
    """The versions, the system, the equipment, and where in the code things last went wrong."""
    facts = {
        "Gaze Tracker": describe_version(),
        "System": _describe_system(),
        "Libraries": ", ".join(f"{name} {number}" for name in LIBRARIES if (number := installed_version(name))),
        "Network runs on": equipment.network_device,
        "Camera": _describe_camera(equipment),
        "Window system": equipment.window_system if equipment.window_system in WINDOW_SYSTEMS else "",
        "Monitors": ", ".join(f"{each.width_px}x{each.height_px} at {each.scale:.0%}" for each in equipment.monitors),
    }
    parts = ["\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact)]
    failures = recent_failures()
    parts += [f"Problem: {failure}" for failure in failures]
    earlier = last_saved_fault()
    if earlier and earlier not in failures:
        parts.append(f"Last unexpected error, perhaps long ago: {earlier}")
    return "\n\n".join(parts)


def describe_version() -> str:
    """Our version and Python's, and whether this is the self-contained app."""
    kind = ", self-contained" if getattr(sys, "frozen", False) else ""
    return f"{installed_version(DISTRIBUTION) or 'unknown'} on Python {platform.python_version()}{kind}"


def installed_version(distribution: str) -> str:
    """The numbers of a package's version. It is empty if the package is not installed."""
    from importlib.metadata import PackageNotFoundError, version  # Too slow to import as the window opens.

    try:
        return _leading_numbers(version(distribution))
    except PackageNotFoundError:
        return ""


def _describe_system() -> str:
    if sys.platform == "win32":
        name = "Windows"
        release = platform.version()
    elif sys.platform == "darwin":
        name = "macOS"
        release = platform.mac_ver()[0]
    else:
        name = "Linux"
        release = platform.release()
    return f"{name} {_leading_numbers(release)}, {platform.machine()}"


def _describe_camera(equipment: Equipment) -> str:
    kind = "the demo" if equipment.is_simulated else backends.CURRENT.name
    if equipment.frame_size is None:
        return kind
    width, height = equipment.frame_size
    return f"{kind}, {width}x{height} at {equipment.rate_hz:.0f} Hz"


def _leading_numbers(version: str) -> str:
    """What follows them is free text, in which whoever built the kernel or the package may have put a name."""
    numbers = re.match(r"[0-9]+(\.[0-9]+)*", version)
    return numbers[0] if numbers else ""
