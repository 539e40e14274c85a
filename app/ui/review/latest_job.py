"""Work off the window's thread, of which only the newest request matters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt

from app.ui.jobs import Jobs


class LatestJob(Jobs):
    """Runs one job at a time. Of those that are asked for meanwhile, it then runs the last and drops the rest."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._start_next: Callable[[], None] | None = None
        self._is_closed = False
        # Queued, so that a job's result is always handed over before that of the next.
        self.busy_changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        """Whether any job is running or waiting."""
        return super().is_busy or self._start_next is not None

    def run[Result](self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Start a job that no later request displaces. Once this is closed, it does nothing."""
        if not self._is_closed:
            super().run(work, then)

    def ask[Result](self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """As `run`, unless another request comes before this one has started."""
        self._start_next = partial(self.run, work, then)
        self._go_on()

    def drop_waiting(self) -> None:
        """Forget the request that has not started yet, if there is one."""
        self._start_next = None

    def close(self) -> None:
        """Drop what is waiting, and take no more."""
        self._is_closed = True
        super().close()

    def _go_on(self) -> None:
        if self._start_next and not super().is_busy:
            start = self._start_next
            self._start_next = None
            start()
