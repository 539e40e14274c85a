"""Times the window: its first paint, and a recording of the demo at 60 Hz with the dot and the live plots on.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/window.py
"""

import time

STARTED_S = time.perf_counter()  # Before the imports, which are most of the wait for a window.

# ruff: noqa: E402
import os
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

import app.cli.main  # noqa: F401
from app.live.commands import OpenCamera
from app.sources.clock import now_ms
from app.sources.names import DEMO
from app.ui.launch import share_freed_memory, start_qt
from app.ui.pages.subject import Subject
from app.ui.window import Window

RECORDING_S = 15
POLL_MS = 20


class Stopwatch(QObject):
    """Notes the age of the latest frame each time that the gaze dot is painted."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.latencies_ms: list[float] = []
        self._status = window.status

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        latest = self._status.last_frame
        if event.type() == QEvent.Type.Paint and latest:
            self.latencies_ms.append(now_ms() - latest.result.frame.time_ms)
        return False


def wait_until(condition: Callable[[], object]) -> float:
    """Run the window until something is so, and give the seconds since the start."""
    while not condition():
        loop = QEventLoop()
        QTimer.singleShot(POLL_MS, loop.quit)
        loop.exec()
    return time.perf_counter() - STARTED_S


def calibrate_at_60_hz(window: Window) -> None:
    from app.sources import demo

    demo.INTERVAL_MS /= 2
    window.setup.calibrate.setEnabled(False)
    window.setup.camera_chosen.emit(DEMO)
    wait_until(window.setup.calibrate.isEnabled)
    window.setup.calibrate.click()
    wait_until(lambda: window.page is window.result)
    window.result.accept.click()
    wait_until(lambda: window.page is window.recorder)


def record(window: Window, folder: Path) -> list[float]:
    """Gives the time from capture to each drawn dot."""
    window.recorder.folder.choose(folder)
    window.recorder.over.choose(Subject.SCREEN)
    window.recorder.seconds.setValue(RECORDING_S)
    window.recorder.dot.setChecked(True)
    stopwatch = Stopwatch(window)
    window.surfaces.overlay.installEventFilter(stopwatch)
    window.recorder.record.click()
    wait_until(lambda: window.page is window.saved)
    window.surfaces.overlay.removeEventFilter(stopwatch)
    return stopwatch.latencies_ms


def main(scratch: str) -> None:
    os.environ.update(OPENBLAS_NUM_THREADS="1", XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)
    share_freed_memory()
    start_qt()
    window = Window(OpenCamera(DEMO))
    window.show()
    print(f"Window shown after {wait_until(window.windowHandle().isExposed):.2f} s")
    print(f"First frame tracked after {wait_until(lambda: window.status.last_frame):.2f} s")

    calibrate_at_60_hz(window)
    latencies_ms = record(window, Path(scratch))
    window.close()
    rows = len((window.saved.folder / "gaze.csv").read_text().splitlines()) - 1
    percentile_95_ms = quantiles(latencies_ms, n=20)[-1]
    print(f"Recorded at {rows / RECORDING_S:.1f} Hz")
    print(f"Capture to drawn dot: median {median(latencies_ms):.1f} ms, 95th percentile {percentile_95_ms:.1f} ms")
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
