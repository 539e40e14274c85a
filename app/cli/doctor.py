"""The `doctor` command, which checks an installation by running each part."""

import platform
import time
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from statistics import median

import typer

from app.cli.display import has_display, window_problem
from app.cli.options import Model
from app.storage import paths
from models.errors import UserError

TIMED_FRAMES = 30
CAMERA_INTERVALS = 15


def doctor(model: Model = None) -> None:
    """Check the models, the camera and the display. Fails only if tracking itself does."""
    _report("Version", _describe_version)
    tracking_works = _report("Tracking", lambda: _try_tracking(model))
    _report("Camera", _try_camera)
    _report("Window", _try_window)
    _report("Profiles", lambda: str(paths.profiles_folder(simulated=False)))
    _report("Recordings", lambda: str(paths.recordings_folder()))
    raise typer.Exit(0 if tracking_works else 1)


def _report(part: str, examine: Callable[[], str]) -> bool:
    """Print what was found of one part, and say whether it works."""
    try:
        finding = examine()
        works = True
    except (UserError, ImportError) as error:
        finding = str(error)
        works = False
    print(f"{'ok' if works else 'NO':4}{part:12}{finding}")
    return works


def _describe_version() -> str:
    return f"{version('arenet-gaze-tracker')} on Python {platform.python_version()}, {platform.system()}"


def _try_tracking(model: Path | None) -> str:
    from app.sources.demo import DemoCamera
    from app.tracking.tracker import Tracker
    from models.network import load_network

    camera = DemoCamera(paced=False)
    network = load_network(model)
    times_ms = []
    with closing(Tracker(network)) as tracker:
        for _ in range(TIMED_FRAMES):
            frame = camera.read()
            start_s = time.perf_counter()
            result = tracker.track(frame)
            times_ms.append(1000 * (time.perf_counter() - start_s))
            if result.observation is None:
                raise UserError("MediaPipe finds no face in the demo's frames, so reinstall Gaze Tracker.")
    return f"{median(times_ms):.1f} ms a frame, ARE-Net {network.sha256[:12]} on the {network.device}"


def _try_camera() -> str:
    from app.sources.webcam import Webcam
    from app.sources.webcam_list import describe_webcams, list_webcams

    with closing(Webcam()) as camera:
        first, *_, last = (camera.read() for _ in range(1 + CAMERA_INTERVALS))
    width, height = last.size
    rate_hz = 1000 * CAMERA_INTERVALS / (last.time_ms - first.time_ms)
    return f"{describe_webcams(list_webcams())}; {camera.camera.name} gives {width}×{height} at {rate_hz:.0f} Hz"


def _try_window() -> str:
    if not has_display():
        raise UserError("There is no display, so only the commands will work.")
    problem = window_problem()
    if problem:
        raise UserError(problem)
    return f"Qt {version('PySide6-Essentials')}"
