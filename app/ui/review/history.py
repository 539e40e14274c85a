"""Undo and redo for the changes that Review saves."""

from collections.abc import Callable
from typing import NamedTuple


class Edit(NamedTuple):
    """A change to a study's files, and its reverse. Each may raise `UserError` or `OSError`."""

    description: str
    make: Callable[[], None]
    take_back: Callable[[], None]


class History:
    """The edits since a study was opened. One that fails is neither added nor dropped."""

    def __init__(self) -> None:
        self.made: list[Edit] = []
        self.taken_back: list[Edit] = []

    def make(self, edit: Edit) -> None:
        """Make a new edit. What was undone can then no longer be redone."""
        edit.make()
        self.made.append(edit)
        self.taken_back.clear()

    def undo(self) -> None:
        """Take back the last edit, if there is one."""
        if self.made:
            self.made[-1].take_back()
            self.taken_back.append(self.made.pop())

    def redo(self) -> None:
        """Make the edit that was last taken back, if there is one."""
        if self.taken_back:
            self.taken_back[-1].make()
            self.made.append(self.taken_back.pop())
