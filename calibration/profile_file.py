"""A profile on disk: a NumPy archive with a JSON header. docs/files.md describes it for users."""

import io
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib.npyio import NpzFile
from pydantic import BaseModel

from calibration.files import check_version, write_atomic
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError
from models.face_crop import FaceCrop
from models.face_mesh import LANDMARK_COUNT
from models.geometry import Image

VERSION = 1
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


class _Header(BaseModel):
    version: int
    created: datetime
    screen: Screen
    camera: str
    frame_size: tuple[int, int]
    validation: Validation


def save_profile(profile: Profile, path: Path) -> None:
    """Write a file that only its owner can read, since it holds pictures of their eyes."""
    header = _Header(
        version=VERSION,
        created=profile.created,
        screen=profile.screen,
        camera=profile.camera,
        frame_size=profile.frame_size,
        validation=profile.validation,
    )
    faces = [sample.face for sample in profile.samples]
    crops = [crop for face in faces for crop in face.crops]
    packed = io.BytesIO()
    np.savez_compressed(
        packed,
        header=np.frombuffer(header.model_dump_json().encode(), np.uint8),
        times_ms=[sample.time_ms for sample in profile.samples],
        targets_px=[sample.target_px for sample in profile.samples],
        landmarks_px=[face.landmarks_px for face in faces],
        crop_origins_px=[face.crop_origins_px for face in faces],
        crop_shapes=[crop.shape for crop in crops],
        crop_pixels=np.concatenate([crop.ravel() for crop in crops]),
    )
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


def _read(file: BinaryIO, path: Path) -> Profile:
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"The profile {path} unpacks to more than the limit of 1 GiB.")
    file.seek(0)
    with np.load(file) as stored:
        header_json = stored["header"].tobytes()
        check_version(header_json, VERSION, path)
        header = _Header.model_validate_json(header_json)
        samples = _unpack_samples(stored, header.frame_size)
    return Profile(header.screen, header.camera, header.validation, samples, header.created)


def _unpack_samples(stored: NpzFile, frame_size: tuple[int, int]) -> list[CalibrationSample]:
    times_ms = stored["times_ms"].tolist()
    targets_px = stored["targets_px"].reshape(-1, 2)
    landmarks_px = stored["landmarks_px"].reshape(-1, LANDMARK_COUNT, 3)
    crop_origins_px = stored["crop_origins_px"].reshape(-1, 2, 2)
    if min(frame_size) <= 0:
        raise ValueError("Its frames have no size.")
    if not all(np.isfinite(array).all() for array in (targets_px, landmarks_px, crop_origins_px)):
        raise ValueError("It has values that are not numbers.")
    faces = [
        FaceCrop(frame_size, landmarks, crops, origins)
        for landmarks, crops, origins in zip(landmarks_px, _unpack_crops(stored), crop_origins_px, strict=True)
    ]
    return [CalibrationSample(*fields) for fields in zip(times_ms, targets_px, faces, strict=True)]


def _unpack_crops(stored: NpzFile) -> list[tuple[Image, Image]]:
    """Each frame's pair of crops. They differ in size, so they are stored flat, end to end."""
    shapes = stored["crop_shapes"]
    pixels = stored["crop_pixels"]
    if len(shapes) == 0 or shapes.min() <= 0 or pixels.dtype != np.uint8:
        raise ValueError("It has no usable crops.")
    ends = np.cumsum(shapes.prod(axis=1))
    crops = [piece.reshape(shape) for piece, shape in zip(np.split(pixels, ends[:-1]), shapes, strict=True)]
    return list(zip(crops[::2], crops[1::2], strict=True))
