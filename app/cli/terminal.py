"""What the command line prints."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")


def silence_native_logs() -> None:
    """MediaPipe, FFmpeg and Qt write to standard error from C, with no switch. Python keeps a way to it."""
    if sys.stderr and not os.environ.get("GAZE_TRACKER_VERBOSE"):
        sys.stderr = open(os.dup(2), "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace")  # noqa: SIM115
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)


def progress_bar() -> Progress:
    """Shown in a terminal only, and gone when done."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def counted(bar: Progress, items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    task = bar.add_task(label, total=total)
    for item in items:
        yield item
        bar.advance(task)
