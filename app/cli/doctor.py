"""The `doctor` command, which checks an installation by running each part."""

import platform
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from app.cli.display import has_display, window_problem
from app.cli.options import DeviceChoice, Model
from app.live.problem_report import Equipment, describe_version, installed_version, problem_report
from app.storage import paths
from app.storage.failures import explain_failure, note_failure
from models.devices import Device, has_gpu
from models.errors import UserError

TIMED_FRAMES = 30
CAMERA_INTERVALS = 15


def doctor(
    report: Annotated[bool, typer.Option("--report", help="Print a report for us, with no name or path.")] = False,
    model: Model = None,
    device: DeviceChoice = "auto",
) -> None:
    """Check the models, the camera and the display. Fails only if tracking itself does."""
    checkup = _Checkup(prints=not report)
    checkup.examine("Version", lambda: f"{describe_version()}, {platform.system()}")
    tracking_works = checkup.examine("Tracking", lambda: checkup.try_tracking(model, device))
    checkup.examine("Camera", checkup.try_camera)
    checkup.examine("Window", _try_window)
    checkup.examine("Profiles", lambda: str(paths.profiles_folder(simulated=False)))
    checkup.examine("Recordings", lambda: str(paths.recordings_folder()))
    checkup.examine("Settings", lambda: str(paths.settings_file()))
    if report:
        print(problem_report(checkup.equipment))
    else:
        print("\nThese lines may hold your name. To ask us for help, send what doctor --report prints instead.")
    raise typer.Exit(0 if tracking_works else 1)


class _Checkup:
    """Tries each part, and gathers what a report may say of the equipment."""

    def __init__(self, prints: bool) -> None:
        self._prints = prints
        self.equipment = Equipment()

    def examine(self, part: str, describe: Callable[[], str]) -> bool:
        """Print what was found of one part, and say whether it works. No failure keeps the others from being tried."""
        try:
            finding = describe()
            works = True
        except Exception as error:
            note_failure(error)
            finding = explain_failure(error)
            works = False
        if self._prints:
            print(f"{'ok' if works else 'NO':4}{part:12}{finding}")
        return works

    def try_tracking(self, model: Path | None, device: Device) -> str:
        """Track some of the demo's frames, and say how long each took and where the network ran."""
        from app.sources.demo import DemoCamera
        from app.tracking.tracker import Tracker
        from models.network import load_network

        camera = DemoCamera(paced=False)
        network = load_network(model, device)
        self.equipment = self.equipment._replace(network_device=network.device)
        times_ms = []
        with closing(Tracker(network)) as tracker:
            for _ in range(TIMED_FRAMES):
                frame = camera.read()
                start_s = time.perf_counter()
                result = tracker.track(frame)
                times_ms.append(1000 * (time.perf_counter() - start_s))
                if result.observation is None:
                    raise UserError("MediaPipe finds no face in the demo's frames, so reinstall Gaze Tracker.")
        has_fallen_back = device == "auto" and network.device == "processor" and has_gpu()
        why = ", since CUDA cannot run it on the GPU" if has_fallen_back else ""
        return f"{median(times_ms):.1f} ms a frame, ARE-Net {network.sha256[:12]} on the {network.device}{why}"

    def try_camera(self) -> str:
        """List the webcams, and measure the one that is opened unless another is chosen."""
        from app.sources.webcam import Webcam
        from app.sources.webcam_list import describe_webcams, list_webcams

        with closing(Webcam()) as camera:
            first, *_, last = (camera.read() for _ in range(1 + CAMERA_INTERVALS))
        width, height = last.size
        rate_hz = 1000 * CAMERA_INTERVALS / (last.time_ms - first.time_ms)
        self.equipment = self.equipment._replace(frame_size=last.size, rate_hz=rate_hz)
        return f"{describe_webcams(list_webcams())}; {camera.camera.name} gives {width}×{height} at {rate_hz:.0f} Hz"


def _try_window() -> str:
    if not has_display():
        raise UserError("There is no display, so only the commands will work.")
    problem = window_problem()
    if problem:
        raise UserError(problem)
    return f"Qt {installed_version('PySide6-Essentials')}"
