"""Starts Qt and opens the window."""

import os
import signal
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import assets
from app.cli.terminal import silence_native_logs
from app.live.engine import CameraChoice
from app.ui.window import Window
from models.errors import UserError


def forget_opencvs_qt() -> None:
    """Importing OpenCV points these at its own Qt 5, which breaks ours and that of any program we start."""
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]


def launch(camera: CameraChoice, model: Path | None) -> None:
    application = QApplication(["gaze-tracker"])
    silence_native_logs()  # Not before: if Qt cannot start, its own message is all there is.
    application.setApplicationName("Gaze Tracker")
    application.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
    application.setStyle("Fusion")
    window = Window(camera, model)
    window.loaded.connect(forget_opencvs_qt)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    window.show()
    application.exec()
    if window.fatal:
        raise UserError(window.fatal)
