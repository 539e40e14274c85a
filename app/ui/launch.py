"""Starts Qt and opens the window."""

import os
import signal
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import assets
from app.live.commands import OpenCamera
from app.ui.window import Window
from models.errors import UserError


def launch(first_camera: OpenCamera, model: Path | None, on_qt_started: Callable[[], None]) -> None:
    """Run the window until it closes. Raises `UserError` if it closed because it could not start."""
    application = QApplication(["gaze-tracker"])
    on_qt_started()
    application.setApplicationName("Gaze Tracker")
    application.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
    application.setStyle("Fusion")
    window = Window(first_camera, model)
    window.loaded.connect(forget_opencvs_qt)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    window.show()
    application.exec()
    if window.fatal_problem:
        raise UserError(window.fatal_problem)


def forget_opencvs_qt() -> None:
    """Undo what importing OpenCV does: it points Qt at its own Qt 5, which breaks ours and any program's we start."""
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]
