"""Runs a session on a thread of its own. The models load there too, so the window never waits for them."""

import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from app.live import events
from app.live.commands import Command
from app.storage.failures import explain_failure, is_expected, note_failure
from models.devices import Device

if TYPE_CHECKING:
    from app.live.worker import Worker


class Engine:
    """Takes commands from any thread, and calls `listener` from its own. Commands go before frames."""

    def __init__(self, listener: events.Listener, model: Path | None = None, device: Device = "auto") -> None:
        self._listener = listener
        self._model = model
        self._device = device
        self._commands: queue.SimpleQueue[Command | None] = queue.SimpleQueue()
        """None ends the thread."""
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="engine")

    def start(self) -> None:
        """Load the models, and then carry out the commands that have been sent."""
        if not self._is_closed:
            self._thread.start()

    def send(self, command: Command) -> None:
        """Queue a command, and return at once."""
        self._commands.put(command)

    def close(self) -> None:
        """Return once the commands already sent are carried out, and any recording is saved."""
        self._is_closed = True
        self._commands.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        with self._reporting_as(events.CouldNotStart):
            from app.live.worker import Worker

            worker = Worker(self._listener, self._model, self._device)
            self._serve(worker)
            with self._reporting_as(events.Failed):
                worker.close()

    def _serve(self, worker: Worker) -> None:
        while True:
            with self._reporting_as(events.Failed):
                if worker.is_filming and self._commands.empty():
                    worker.take_frame()
                    continue
                command = self._commands.get()
                if command is None:
                    return
                worker.handle(command)

    @contextmanager
    def _reporting_as(self, event: type[events.Failed | events.CouldNotStart]) -> Iterator[None]:
        """Turn any error in a block into an event, since none may end the thread that holds the recording."""
        try:
            yield
        except Exception as error:
            if not is_expected(error):
                logging.exception("Unexpected fault")
            note_failure(error)
            self._listener(event(explain_failure(error)))
