"""A profile on disk: a NumPy archive with a JSON header. docs/files.md describes it for users."""

import io
import zipfile
import zlib
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib.npyio import NpzFile
from pydantic import BaseModel, NonNegativeInt, PositiveInt

from calibration.files import check_version, write_atomic
from calibration.learning.look import KnownLook, LookKind
from calibration.profile import Profile
from calibration.sample_arrays import pack_samples, unpack_samples
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError

VERSION = 1
LOOKS_PREFIX = "look_"
"""Before the names of the arrays that hold the known looks' frames."""
OWNER_ONLY = 0o600
MAX_UNPACKED_BYTES = 1 << 30

SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OSError,
    TypeError,
    MemoryError,
)
"""What zipfile, NumPy and pydantic raise when some byte of an archive is wrong."""


class _LookHeader(BaseModel):
    kind: LookKind
    sitting: NonNegativeInt
    frames: PositiveInt


class _Header(BaseModel):
    version: int
    created: datetime
    screen: Screen
    camera: str
    frame_size: tuple[int, int]
    validation: Validation
    looks: list[_LookHeader] = []


def save_profile(profile: Profile, path: Path) -> None:
    """Write a file that only its owner can read, since it holds pictures of their eyes."""
    header = _Header(
        version=VERSION,
        created=profile.created,
        screen=profile.screen,
        camera=profile.camera,
        frame_size=profile.frame_size,
        validation=profile.validation,
        looks=[_LookHeader(kind=look.kind, sitting=look.sitting, frames=len(look.samples)) for look in profile.looks],
    )
    arrays = pack_samples(profile.samples)
    if profile.looks:
        arrays |= pack_samples([sample for look in profile.looks for sample in look.samples], LOOKS_PREFIX)
    packed = io.BytesIO()
    header_bytes = np.frombuffer(header.model_dump_json().encode(), np.uint8)
    np.savez_compressed(packed, allow_pickle=False, header=header_bytes, **arrays)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, packed.getvalue(), OWNER_ONLY)


def load_profile(path: Path) -> Profile:
    """Read a profile. Raises `UserError` if it is missing, damaged, too large or too new."""
    if not path.is_file():
        raise UserError(f"There is no profile at {path}.")
    with path.open("rb") as file:
        try:
            return _read(file, path)
        except SIGNS_OF_DAMAGE as error:
            raise UserError(f"The file {path} is damaged or is not a profile.") from error


def open_archive(file: BinaryIO, path: Path) -> NpzFile:
    """The arrays in a file. Raises `UserError` if they are too large, or one of `SIGNS_OF_DAMAGE`."""
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"The file {path} unpacks to more than the limit of 1 GiB.")
    file.seek(0)
    return np.load(file)


def _read(file: BinaryIO, path: Path) -> Profile:
    with open_archive(file, path) as stored:
        header_json = stored["header"].tobytes()
        check_version(header_json, VERSION, path)
        header = _Header.model_validate_json(header_json)
        samples = unpack_samples(stored, header.frame_size)
        looks = _unpack_looks(stored, header) if header.looks else []
    return Profile(header.screen, header.camera, header.validation, samples, header.created, looks)


def _unpack_looks(stored: NpzFile, header: _Header) -> list[KnownLook]:
    """Their frames are stored end to end."""
    samples = unpack_samples(stored, header.frame_size, LOOKS_PREFIX)
    if len(samples) != sum(look.frames for look in header.looks):
        raise ValueError("Its known looks lack frames.")
    remaining = iter(samples)
    return [KnownLook(look.kind, tuple(islice(remaining, look.frames)), look.sitting) for look in header.looks]
