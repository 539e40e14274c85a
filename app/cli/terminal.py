"""Progress bars, and keeping libraries' chatter off the terminal."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

STANDARD_ERROR = 2


def silence_native_logs() -> None:
    """Send what C code writes to standard error nowhere, while Python's own messages still get through.

    MediaPipe, FFmpeg and Qt have no switch for it. Setting GAZE_TRACKER_VERBOSE leaves their logs on.
    """
    if sys.stderr is None or os.environ.get("GAZE_TRACKER_VERBOSE"):
        return
    terminal = os.dup(STANDARD_ERROR)
    sys.stderr = os.fdopen(terminal, "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace")
    _send_nowhere(STANDARD_ERROR)


def forget_closed_terminal() -> None:
    """Send nowhere the output that went to a terminal which has hung up, since writing there would now fail."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        is_device = stat.S_ISCHR(os.fstat(stream.fileno()).st_mode)
        if is_device and not stream.isatty():
            _send_nowhere(stream.fileno())


def progress_bar() -> Progress:
    """A bar that is shown in a terminal only, and is gone when the work is done."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def counted[Item](bar: Progress, items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    """The items, each of which moves the bar on once it has been dealt with."""
    task = bar.add_task(label, total=total)
    for item in items:
        yield item
        bar.advance(task)


def _send_nowhere(descriptor: int) -> None:
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


def warn(problem: str) -> None:
    """Tell of a problem, apart from the command's own output."""
    print(problem, file=sys.stderr)
