"""Changes to a folder that are made all together or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from calibration.files import replacing, retry_while_held


class _Move(NamedTuple):
    source: Path
    destination: Path


class Draft:
    """New files wait in a hidden folder until all are written. After that they are only moved, which can be undone."""

    def __init__(self, folder: Path, hidden: Path) -> None:
        self._folder = folder
        self._new = hidden / "new"
        self._discarded = hidden / "discarded"
        self._moves: list[_Move] = []

    def path_of(self, name: str) -> Path:
        """Where a new file waits."""
        return self._new / name

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """A new file, which `publish` can later move to `name` within the folder."""
        path = self.path_of(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                yield file
        except OSError as error:
            # The user knows the file by the place that it was meant for.
            raise OSError(error.errno, error.strerror, str(self._folder / name)) from error

    def publish(self, name: str) -> None:
        """Move a file that was written to its place, which must be free."""
        self.move(self.path_of(name), self._folder / name)

    def discard(self, path: Path) -> None:
        """Take a file out of the folder. It is deleted only once all else has succeeded."""
        self.move(path, self._discarded / str(len(self._moves)))

    def move(self, source: Path, destination: Path) -> None:
        """Move a file, making the subfolders that it needs and removing those that it leaves empty."""
        self._moves.append(_Move(source, destination))  # First, since an interrupt may come at any moment.
        retry_while_held(os.renames, source, destination)

    def undo(self) -> None:
        """Put every file back where it was."""
        for source, destination in reversed(self._moves):
            if not os.path.lexists(source):
                with suppress(OSError):
                    retry_while_held(os.renames, destination, source)


@contextmanager
def drafting(folder: Path, hidden: Path) -> Iterator[Draft]:
    """A draft of changes to `folder`, kept in `hidden` within it. Any exception leaves the disk as it was.

    What a killed program left in `hidden` is cleared away.
    """
    made_folders = [above for above in hidden.parents if not above.exists()]
    draft = Draft(folder, hidden)
    try:
        shutil.rmtree(hidden, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        yield draft
    except BaseException:
        draft.undo()
        raise
    finally:
        shutil.rmtree(hidden, ignore_errors=True)
        for made in made_folders:
            with suppress(OSError):  # It is not empty.
                made.rmdir()
