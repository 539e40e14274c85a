"""What every stored format shares: a version, and being written whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from models.errors import UserError

USUAL_MODE = 0o666


class _Versioned(BaseModel):
    version: int


def check_version(json_text: str | bytes, newest: int, path: Path) -> None:
    """Raise `UserError` if the JSON that was read from `path` has a format later than `newest`."""
    if _Versioned.model_validate_json(json_text).version > newest:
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
        draft.replace(path)
    except OSError as error:
        # The user knows the file by its own name, not by the draft's.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
