"""Slow work off the window's thread, one job at a time."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Signal

from models.errors import UserError, explain


class Jobs(QObject):
    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "job")
        self._finished.connect(self._deliver)

    def run(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`then` gets the result, on the window's thread."""
        self._pool.submit(work).add_done_callback(lambda done: self._finished.emit(done, then))

    def close(self) -> None:
        self._pool.shutdown()

    def _deliver(self, done: Future[Any], then: Callable[[Any], object]) -> None:
        try:
            then(done.result())
        except (UserError, OSError) as error:
            self.failed.emit(explain(error))
