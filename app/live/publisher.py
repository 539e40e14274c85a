"""Tells a listener of a session's state and events, in an order that it can rely on."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app.live import events
from app.live.state import SessionState


class Publisher:
    """Holds events back until the state that they led to has been sent."""

    def __init__(self, current_state: Callable[[], SessionState], listener: events.Listener) -> None:
        self._current_state = current_state
        self._listener = listener
        self._sent_state = SessionState()
        self._waiting: deque[events.Event] = deque()

    def add(self, event: events.Event) -> None:
        """Send an event at the next `publish`."""
        self._waiting.append(event)

    def publish(self) -> None:
        """Send the state if it has changed, and then the events that are waiting."""
        state = self._current_state()
        if state != self._sent_state:
            self._sent_state = state
            self._listener(events.StateChanged(state))
        while self._waiting:
            self._listener(self._waiting.popleft())

    @contextmanager
    def afterwards(self) -> Iterator[None]:
        """Publish once a block has ended, however it ends. The modes that it only passed through are never seen."""
        try:
            yield
        finally:
            self.publish()
