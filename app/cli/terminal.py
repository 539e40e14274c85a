"""Progress bars, Ctrl+C, and keeping libraries' chatter off the terminal."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

STANDARD_ERROR = 2

Item = TypeVar("Item")


def silence_native_logs() -> None:
    """Send what C code writes to standard error nowhere, while Python's own messages still get through.

    MediaPipe, FFmpeg and Qt have no switch for it. Setting GAZE_TRACKER_VERBOSE leaves their logs on.
    """
    if sys.stderr is None or os.environ.get("GAZE_TRACKER_VERBOSE"):
        return
    terminal = os.dup(STANDARD_ERROR)
    sys.stderr = os.fdopen(terminal, "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace")
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), STANDARD_ERROR)


def progress_bar() -> Progress:
    """A bar that is shown in a terminal only, and is gone when the work is done."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def counted(bar: Progress, items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    """The items, each of which moves the bar on once it has been dealt with."""
    task = bar.add_task(label, total=total)
    for item in items:
        yield item
        bar.advance(task)


def until_ctrl_c(items: Iterable[Item]) -> Iterator[Item]:
    """The items, until Ctrl+C ends them between one and the next. A second Ctrl+C interrupts as usual.

    An interrupt that lands inside NumPy or MediaPipe can come out as some other error, or abort the process.
    """
    pressed = threading.Event()

    def note_press(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual_handler)

    usual_handler = signal.signal(signal.SIGINT, note_press)
    try:
        for item in items:
            if pressed.is_set():
                return
            yield item
    finally:
        signal.signal(signal.SIGINT, usual_handler)
