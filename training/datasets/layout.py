"""Tells a user whose data cannot be read what was expected, and where to get it."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scipy.io.matlab import MatReadError

from models.errors import UserError

READ_ERRORS = OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error, MatReadError
"""What NumPy, SciPy and our own checks raise on a malformed file."""


class Layout(NamedTuple):
    """How one kind of data is arranged on disk, in words that complete a sentence."""

    name: str
    expected: str
    source: str

    def __str__(self) -> str:
        return f"{self.name} has {self.expected}, and comes from {self.source}"

    def fault(self, problem: str) -> UserError:
        """An error that states the problem and then the layout."""
        return UserError(f"{problem}. {self}.")

    @contextmanager
    def reading(self, path: Path) -> Iterator[None]:
        """Wraps the code that reads `path`, and raises `UserError` if that is missing or malformed."""
        if not path.exists():
            raise self.fault(f"{path} is missing")
        try:
            yield
        except READ_ERRORS as error:
            raise self.fault(f"{path} is damaged or incomplete ({error})") from error
