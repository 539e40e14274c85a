"""Keeps Python's garbage collection on the window's thread, and brief.

Left to itself, Python collects on whichever thread is running, and so destroys discarded Qt objects there. That thread
then holds one of Qt's locks while it waits for Python's. If the window's thread has Python's lock and wants Qt's, the
program freezes for good.
"""

import gc

from PySide6.QtCore import QObject, QTimer

CHECK_INTERVAL_MS = 100


class GarbageCollector(QObject):
    """Until it is closed, garbage is collected only from the event loop of the thread that made it.

    pyqtgraph has such a class, but takes too long to import as the window opens.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self)
        self._timer.timeout.connect(_collect_if_due)
        self._timer.start(CHECK_INTERVAL_MS)
        gc.disable()

    def close(self) -> None:
        """Leave collecting to Python again."""
        self._timer.stop()
        gc.enable()


def shorten_garbage_collection() -> None:
    """Have the collector pass over all that is loaded by now. Going through it holds the window up for 100 ms."""
    gc.freeze()


def _collect_if_due() -> None:
    """Collect as far as the oldest generation that has passed Python's own threshold for it."""
    counts = gc.get_count()
    thresholds = gc.get_threshold()
    due = [generation for generation, count in enumerate(counts) if count > thresholds[generation]]
    if due:
        gc.collect(max(due))
