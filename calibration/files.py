"""What every stored format shares: a version, and being written whole or not at all."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from models.errors import UserError

if TYPE_CHECKING:
    from pydantic import BaseModel

USUAL_MODE = 0o666
HELD_FILE_ERRORS = 5, 32, 33
"""Windows' numbers for access denied, a sharing violation and a lock violation. A file that is open gives any."""
PAUSES_S = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5
STILL_HELD = "Another program has it open, or it may not be changed"


def check_version(json_text: str | bytes, newest: int, path: Path) -> None:
    """Raise `UserError` if the JSON that was read from `path` has a format later than `newest`."""
    if _versioned_model().model_validate_json(json_text).model_dump()["version"] > newest:
        raise UserError(f"The file {path} comes from a newer Gaze Tracker, so update this one.")


def write_atomic(path: Path, content: bytes, mode: int = USUAL_MODE) -> None:
    """Write a file so that, whatever happens, it holds either its old content or the new."""
    with replacing(path, mode) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int = USUAL_MODE) -> Iterator[BinaryIO]:
    """A new file to write to. It takes the place of `path` only once the block has ended well."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        retry_while_held(draft.replace, path)
    except OSError as error:
        # The user knows the file by its own name, not by the draft's.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            retry_while_held(draft.unlink)


def retry_while_held[**Arguments](
    change: Callable[Arguments, object], *arguments: Arguments.args, **options: Arguments.kwargs
) -> None:
    """Rename, replace or delete a file or folder, waiting up to three seconds for other programs to let go of it.

    Windows refuses all three while a file is open, as every new one briefly is to a virus scanner or OneDrive.
    """
    pauses_s = list(PAUSES_S)
    while True:
        try:
            change(*arguments, **options)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in HELD_FILE_ERRORS:
                raise
            if not pauses_s:
                raise PermissionError(error.errno, STILL_HELD, error.filename) from error
        time.sleep(pauses_s.pop(0))


@cache
def _versioned_model() -> type[BaseModel]:
    from pydantic import create_model  # Too slow to import for a command's --help.

    return create_model("Versioned", version=int)
