"""A file that grows by whole lines, each handed to the system at once, so that a crash loses none."""

import os
from contextlib import suppress
from pathlib import Path


class Journal:
    def __init__(self, path: Path, header: bytes) -> None:
        self._path, self._file = path, path.open("xb", buffering=0)
        self.append(header)

    def append(self, lines: bytes) -> None:
        """If the disk takes only part of them, that part is taken back."""
        size = self._file.tell()
        try:
            while lines:
                lines = lines[self._file.write(lines) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size)
                self._file.seek(size)
            raise OSError(error.errno, error.strerror, str(self._path)) from error

    def close(self) -> None:
        if not self._file.closed:
            with self._file:
                os.fsync(self._file.fileno())
