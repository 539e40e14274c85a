"""Checks an installation by running each part."""

import platform
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from statistics import median

from app.cli.display import has_display, window_problem
from app.storage import paths
from models.errors import UserError


def examine(model: Path | None) -> Iterator[tuple[str, bool, str]]:
    """Each part's name, whether it works, and what was found."""
    checks: dict[str, Callable[[], str]] = {
        "Version": lambda: (
            f"{version('arenet-gaze-tracker')} on Python {platform.python_version()}, {platform.system()}"
        ),
        "Tracking": lambda: _tracking(model),
        "Camera": _camera,
        "Window": _window,
        "Profiles": lambda: str(paths.profiles_folder(simulated=False)),
        "Recordings": lambda: str(paths.recordings_folder()),
    }
    for name, check in checks.items():
        try:
            yield name, True, check()
        except (UserError, ImportError) as error:
            yield name, False, str(error)


def _tracking(model: Path | None) -> str:
    from app.sources.demo import DemoCamera
    from app.tracking.tracker import Tracker
    from models.network import load_network

    camera, times_ms = DemoCamera(paced=False), []
    with closing(Tracker(load_network(model))) as tracker:
        for _ in range(30):
            frame, start = camera.read(), time.perf_counter()
            if tracker.track(frame).observation is None:
                raise UserError("MediaPipe finds no face in the demo's frames, so reinstall Gaze Tracker.")
            times_ms.append(1000 * (time.perf_counter() - start))
    return f"{median(times_ms):.1f} ms a frame, ARE-Net {tracker.network.sha256[:12]} on the {tracker.network.device}"


def _camera() -> str:
    from app.sources.webcam import Webcam, list_cameras

    with closing(Webcam()) as camera:
        first, *_, last = (camera.read() for _ in range(16))
    height, width = last.image.shape[:2]
    names = ", ".join(f"{index}: {name}" for index, name in list_cameras().items())
    return f"{names}; the first gives {width}×{height} at {15000 / (last.time_ms - first.time_ms):.0f} Hz"


def _window() -> str:
    if problem := window_problem() if has_display() else "There is no display, so only the commands will work.":
        raise UserError(problem)
    return f"Qt {version('PySide6-Essentials')}"
