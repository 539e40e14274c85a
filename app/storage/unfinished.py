"""Marks a file's recording until it is whole, so that one which was stopped or killed may be made again."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from app.storage.recorder import check_free, remove_recording
from app.storage.recording import GAZE_FILE
from calibration.files import retry_while_held
from models.errors import UserError

MARK_FILE = "unfinished-recording.txt"
NOTICE = b"This recording is not finished. Processing this source again into this folder replaces it:\n"


@contextmanager
def marked_unfinished(folder: Path, source: Path) -> Iterator[None]:
    """Make way in `folder` for a recording of `source`, which is written within the block.

    Only an unfinished recording of that same source is replaced. Any other raises `UserError`.
    """
    path = folder / MARK_FILE
    text = NOTICE + os.fsencode(source.resolve()) + b"\n"
    if not path.exists():
        check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as mark:
        _lock(mark, folder)
        mark.seek(0)
        if mark.read() == text:
            remove_recording(folder)
        check_free(folder)

        is_whole = False
        try:
            mark.truncate(0)
            mark.write(text)
            yield
            is_whole = True
        finally:
            if is_whole or not (folder / GAZE_FILE).exists():
                mark.truncate(0)  # Another run may have it open already.
                mark.close()
                retry_while_held(path.unlink, missing_ok=True)


def _lock(mark: BinaryIO, folder: Path) -> None:
    """The lock goes with the process, however that ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            mark.seek(0)  # Windows locks bytes, from the current one on.
            msvcrt.locking(mark.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise UserError(f"Another run is writing a recording into {folder}.") from error
    except OSError:
        return  # Some network drives have no locks.
