"""Ends the program tidily on Ctrl+C, on a request to terminate, and when its terminal closes.

A signal raises `Stopped`, so that whatever is open gets closed. Python drops an exception that lands in a finaliser,
and MediaPipe runs one for each frame. So commands that track first call `defer`, and are stopped between frames.
"""

import signal
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from app.cli.terminal import forget_closed_terminal
from app.sources.stopped import Stopped

SIGNAL_NAMES = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"
"""Windows lacks the third, and only Windows has the last."""
GRACE_S = 10.0
"""Signals often come twice, so another is ignored for this long. After that, one ends the program at once."""


@dataclass
class _Request:
    """Whether the program has been asked to end. There is only one, since signals belong to the whole process."""

    signal_number: int | None = None
    received_s: float = 0.0
    is_deferred: bool = False


_request = _Request()


def listen() -> None:
    """Handle the signals from now on."""
    for number in signal.Signals:
        is_under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if number.name in SIGNAL_NAMES and not is_under_nohup:
            signal.signal(number, _on_signal)


def defer() -> None:
    """From now on a signal is only noted, until `stop_if_asked` or `until_stopped` acts on it."""
    _request.is_deferred = True


def is_asked_to_stop() -> bool:
    """Whether a signal has come."""
    return _request.signal_number is not None


def stop_if_asked() -> None:
    """Raise `Stopped` if a signal has come."""
    if _request.signal_number is not None:
        raise Stopped(_request.signal_number)


def until_stopped[Item](items: Iterable[Item]) -> Iterator[Item]:
    """The items. Once a signal has come, `Stopped` is raised in place of the next."""
    for item in items:
        stop_if_asked()
        yield item


def _on_signal(number: int, _: object) -> None:
    if signal.Signals(number).name == "SIGHUP":
        forget_closed_terminal()
    if _request.signal_number is None:
        _request.signal_number = number
        _request.received_s = time.monotonic()
        if not _request.is_deferred:
            raise Stopped(number)
    elif time.monotonic() - _request.received_s > GRACE_S:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
