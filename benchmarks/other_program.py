"""What `trials.py` runs beside the window. It prints an empty line once it has started.

other_program.py watch     prints the time of each change of one pixel to or from white
other_program.py scroll    fills the screen with text that keeps scrolling
"""

import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from app.sources.clock import now_ms

WATCHED_PX = 1900, 540
"""Clear of the main window."""
POLL_S = 0.0005
SCROLL_EVERY_MS = 100


def watch(application: QApplication) -> None:
    was_white = False
    while True:
        pixel = application.primaryScreen().grabWindow(0, *WATCHED_PX, 1, 1).toImage().pixelColor(0, 0)
        is_white = pixel.name() == "#ffffff"
        if is_white != was_white:
            print(now_ms(), flush=True)
        was_white = is_white
        time.sleep(POLL_S)


def scroll(application: QApplication) -> None:
    page = QPlainTextEdit("\n".join(f"Line {number} of a page that someone is reading. " * 4 for number in range(2000)))
    page.setGeometry(application.primaryScreen().geometry())
    page.show()
    bar = page.verticalScrollBar()
    timer = QTimer(interval=SCROLL_EVERY_MS)
    timer.timeout.connect(lambda: bar.setValue(bar.value() + 1))
    timer.start()
    application.exec()


if __name__ == "__main__":
    qt = QApplication([])
    print(flush=True)
    {"watch": watch, "scroll": scroll}[sys.argv[1]](qt)
