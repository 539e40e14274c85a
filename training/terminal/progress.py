"""A progress bar that stays out of the results."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import track


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """The same items. While they are taken, a bar is shown on standard error if that is a terminal."""
    console = Console(stderr=True)
    return track(items, label, total, console=console, transient=True, disable=not console.is_terminal)
