"""Starts Qt and opens the window."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import assets
from app.live.commands import OpenCamera
from app.live.problem_report import Equipment
from app.ui.garbage import GarbageCollector, shorten_garbage_collection
from app.ui.problems import ReportDialog
from app.ui.theme import STYLE
from app.ui.window import Window
from models.errors import UserError

M_ARENA_MAX = -8
"""The number of that setting in glibc's malloc.h."""
SIGNAL_POLL_MS = 100
"""Python hears of a signal only while it runs, which in an idle window is never."""


def launch(
    first_camera: OpenCamera,
    model: Path | None,
    on_qt_started: Callable[[], None],
    is_asked_to_stop: Callable[[], bool],
) -> None:
    """Run the window until it closes. Raises `UserError` if it could not start, and exits if it could not save."""
    share_freed_memory()
    application = start_qt()
    on_qt_started()
    window = Window(first_camera, model)
    window.loaded.connect(forget_opencvs_qt)
    window.loaded.connect(shorten_garbage_collection)

    def close_if_asked() -> None:
        if is_asked_to_stop():
            window.close()
            application.exit()  # This ends any dialog too.

    poll = QTimer(interval=SIGNAL_POLL_MS)
    poll.timeout.connect(close_if_asked)
    poll.start()
    window.show()
    with closing(window), _telling_of_faults(window):  # If the display goes away, Qt's loop ends with it still open.
        application.exec()
    application.sendPostedEvents()  # What the other threads reported as they ended.
    if window.closing_problems and not is_asked_to_stop():
        window.tell_closing_problems()
    if window.fatal_problem:
        raise UserError(window.fatal_problem)
    if window.closing_problems:
        sys.exit(" ".join(window.closing_problems))


def show_last_words(problem: str) -> None:
    """Show why the program is ending, with a report to copy, and wait until that is dismissed."""
    forget_opencvs_qt()
    start_qt()
    dialog = ReportDialog(None, Equipment(), problem)
    dialog.setStyleSheet(STYLE)
    dialog.exec()


def start_qt() -> QApplication:
    """Make Qt ready for our windows, starting it if need be. From here on only this thread collects garbage."""
    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(["gaze-tracker"])
    application.setApplicationName("Gaze Tracker")
    application.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
    application.setStyle("Fusion")
    if application.findChild(GarbageCollector) is None:
        GarbageCollector(application)
    return application


@contextmanager
def _telling_of_faults(window: Window) -> Iterator[None]:
    """Have the window show any error that a slot or a thread does not catch, as well as any terminal."""
    usual_hook = sys.excepthook
    usual_thread_hook = threading.excepthook

    def tell(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        usual_hook(kind, error, traceback)
        window.tell_of_fault(error)

    def tell_from_thread(failure: threading.ExceptHookArgs) -> None:
        usual_thread_hook(failure)
        if isinstance(failure.exc_value, Exception):
            window.tell_of_fault(failure.exc_value)

    sys.excepthook = tell
    threading.excepthook = tell_from_thread
    try:
        yield
    finally:
        sys.excepthook = usual_hook
        threading.excepthook = usual_thread_hook


def share_freed_memory() -> None:
    """Let each thread use what another has freed. On Linux each keeps its own, which after a video is over 100 MB."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def forget_opencvs_qt() -> None:
    """Undo what importing OpenCV does: it points Qt at its own Qt 5, which breaks ours and any program's we start."""
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in os.environ.get(name, ""):
            del os.environ[name]
