"""Slow work off the window's thread, one job at a time."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from models.errors import UserError, explain


class Jobs(QObject):
    """Runs jobs in order on a thread of its own, and hands each result back on the window's thread."""

    failed = Signal(str)
    """What to tell the user of a job that raised `UserError` or `OSError`."""
    busy_changed = Signal()
    _finished = Signal(object, object)
    """A job's future and what to call with its result. A signal is what carries them between the threads."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="job")
        self._finished.connect(self._deliver)
        self._unfinished = 0

    @property
    def is_busy(self) -> bool:
        """Whether any job's result is still to come."""
        return self._unfinished > 0

    def run[Result](self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Start `work` and return at once. `then` is later called with its result, on the window's thread."""
        future = self._pool.submit(work)
        self._unfinished += 1
        self.busy_changed.emit()
        future.add_done_callback(lambda done: self._finished.emit(done, then))

    def close(self) -> None:
        """Wait for the jobs that were started, so that no file is left half made, and end the thread."""
        self._pool.shutdown()

    def _deliver[Result](self, done: Future[Result], then: Callable[[Result], object]) -> None:
        self._unfinished -= 1
        self.busy_changed.emit()
        try:
            then(done.result())
        except (UserError, OSError) as error:
            self.failed.emit(explain(error))
