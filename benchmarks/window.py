"""Times the window: its first paint, and a recording of the demo at 60 Hz with the dot and the live plots on.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/window.py
"""

import os
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RECORDING_S = 15


def main() -> None:
    started = time.perf_counter()
    os.environ.update(OPENBLAS_NUM_THREADS="1", XDG_DATA_HOME=(scratch := tempfile.mkdtemp()), XDG_CONFIG_HOME=scratch)
    from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
    from PySide6.QtWidgets import QApplication

    import app.cli.main  # noqa: F401
    from app.sources.clock import now_ms
    from app.ui.window import Window

    def wait(condition: Callable[[], object]) -> float:
        while not condition():
            loop = QEventLoop()
            QTimer.singleShot(20, loop.quit)
            loop.exec()
        return time.perf_counter() - started

    latencies_ms: list[float] = []

    class Stopwatch(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint and (latest := window.last_frame):
                latencies_ms.append(now_ms() - latest.tracked.frame.time_ms)
            return False

    application = QApplication([])
    application.setStyle("Fusion")
    window = Window("demo")
    window.show()
    print(f"Window shown after {wait(window.windowHandle().isExposed):.2f} s")
    print(f"First frame tracked after {wait(lambda: window.last_frame):.2f} s")

    import numpy as np

    from app.sources import demo

    demo.INTERVAL_MS /= 2
    window.setup.camera_chosen.emit("demo")
    window.setup.calibrate.setEnabled(False)
    wait(window.setup.calibrate.isEnabled)
    window.setup.calibrate.click()
    wait(lambda: window.page is window.result)
    window.result.accept.click()
    wait(lambda: window.page is window.recorder)
    window.recorder.folder.choose(Path(scratch))
    window.recorder.seconds.setValue(RECORDING_S)
    window.recorder.dot.setChecked(True)
    window.surfaces.overlay.installEventFilter(stopwatch := Stopwatch())
    window.recorder.record.click()
    wait(lambda: window.page is window.saved)
    window.surfaces.overlay.removeEventFilter(stopwatch)
    window.close()
    rows = len(Path(window.saved.folder, "gaze.csv").read_text().splitlines()) - 1
    print(f"Recorded at {rows / RECORDING_S:.1f} Hz")
    print(
        "Capture to drawn dot: median {:.1f} ms, 95th percentile {:.1f} ms".format(
            *np.percentile(latencies_ms, [50, 95])
        )
    )
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
