"""A file that grows by whole lines."""

import os
from contextlib import suppress
from pathlib import Path

from calibration.files import retry_while_held


class Journal:
    """A new file whose lines are each handed to the system at once, so that a crash loses none."""

    def __init__(self, path: Path, header: bytes) -> None:
        self._path = path
        self._file = path.open("xb", buffering=0)
        try:
            self.append(header)
        except OSError:
            self.discard()
            raise

    def append(self, lines: bytes) -> None:
        """Add whole lines. If the disk takes only part of them, that part is taken back and `OSError` is raised."""
        size_before = self._file.tell()
        try:
            while lines:
                written = self._file.write(lines)
                lines = lines[written:]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size_before)
                self._file.seek(size_before)
            raise OSError(error.errno, error.strerror, str(self._path)) from error

    def close(self) -> None:
        """Wait until the disk has every line. Closing twice does no harm."""
        if not self._file.closed:
            with self._file:
                os.fsync(self._file.fileno())

    def discard(self) -> None:
        """Close the file and delete it."""
        with suppress(OSError):
            self._file.close()
        retry_while_held(self._path.unlink, missing_ok=True)
