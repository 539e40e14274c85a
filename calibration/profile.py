"""A saved calibration. It holds the evidence, not the fit, so it outlives changes to the weights and the method."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from calibration.files import check_version, write_atomic
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.errors import UserError
from models.face_crop import FaceCrop
from models.geometry import Array, same_aspect_ratio
from models.landmarks import LANDMARK_COUNT

VERSION = 1
OWNER_ONLY = 0o600
MAX_BYTES = 1 << 30
"""Unpacked."""


class CalibrationSample(NamedTuple):
    """One frame of someone being shown a target."""

    time_ms: float
    target_px: Array
    face: FaceCrop


class _Header(BaseModel):
    version: int
    created: datetime
    screen: Screen
    camera: str
    frame_size: tuple[int, int]
    validation: Validation


@dataclass(frozen=True)
class Profile:
    created: datetime
    screen: Screen
    camera: str
    validation: Validation
    samples: list[CalibrationSample]

    @property
    def frame_size(self) -> tuple[int, int]:
        return self.samples[0].face.frame_size

    def check_screen(self, screen: Screen) -> None:
        made_for = self.screen
        if made_for.resolution != screen.resolution or (made_for.name and screen.name and made_for.name != screen.name):
            first, second = (f"{each.name} {each.resolution}".strip() for each in (made_for, screen))
            raise UserError(f"This profile was made for another screen ({first}, not {second}), so calibrate again.")

    def on_screen(self, screen: Screen) -> "Profile":
        """For its own monitor at another resolution of the same shape, on which every target keeps its place."""
        own = self.screen
        rescaled = own.name and own.name == screen.name and own.resolution != screen.resolution
        if not (rescaled and same_aspect_ratio(own.size_px.tolist(), screen.size_px.tolist())):
            self.check_screen(screen)
            return self
        factors = screen.size_px / own.size_px
        looks = [look._replace(target_px=look.target_px * factors) for look in self.samples]
        own = own.model_copy(update={"width_px": screen.width_px, "height_px": screen.height_px})
        return replace(self, screen=own, validation=self.validation.scaled(factors[0]), samples=looks)

    def check_camera(self, name: str) -> None:
        """Files have no name."""
        if self.camera and name and self.camera != name:
            raise UserError(f"This profile was made with another camera (“{self.camera}”), so calibrate again.")

    def check_frame_size(self, size: Sequence[int]) -> None:
        """Another resolution of the same shape shows the same view. Another shape does not."""
        (width, height), (own_width, own_height) = size, self.frame_size
        if not same_aspect_ratio(size, self.frame_size):
            raise UserError(
                f"This profile was made from {own_width}×{own_height} frames, and these are {width}×{height}, "
                "so calibrate again with this camera."
            )

    def save(self, path: Path) -> None:
        sightings = [look.face for look in self.samples]
        crops = [crop for sighting in sightings for crop in sighting.crops]
        header = _Header(
            version=VERSION,
            created=self.created,
            screen=self.screen,
            camera=self.camera,
            frame_size=self.frame_size,
            validation=self.validation,
        )
        packed = io.BytesIO()
        np.savez_compressed(
            packed,
            header=np.frombuffer(header.model_dump_json().encode(), np.uint8),
            times_ms=[look.time_ms for look in self.samples],
            targets_px=[look.target_px for look in self.samples],
            landmarks_px=[sighting.landmarks_px for sighting in sightings],
            crop_origins_px=[sighting.crop_origins_px for sighting in sightings],
            crop_shapes=[crop.shape for crop in crops],
            crop_pixels=np.concatenate([crop.ravel() for crop in crops]),
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, packed.getvalue(), OWNER_ONLY)

    @classmethod
    def load(cls, path: Path) -> "Profile":
        if not path.is_file():
            raise UserError(f"There is no profile at {path}.")
        file = path.open("rb")
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                    raise UserError(f"The profile {path} unpacks to more than the limit of 1 GiB.")
            file.seek(0)
            with np.load(file) as stored:
                text = stored["header"].tobytes()
                check_version(text, VERSION, path)
                header = _Header.model_validate_json(text)
                looks = _unpack_looks(stored, header.frame_size)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            RuntimeError,
            OSError,
            TypeError,
            MemoryError,
        ) as error:
            raise UserError(f"The file {path} is damaged or is not a profile.") from error
        finally:
            file.close()
        return cls(header.created, header.screen, header.camera, header.validation, looks)


def _unpack_looks(stored: np.lib.npyio.NpzFile, frame_size: tuple[int, int]) -> list[CalibrationSample]:
    shapes = stored["crop_shapes"]
    pieces = np.split(stored["crop_pixels"], np.cumsum(shapes.prod(axis=1))[:-1])
    crops = [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]
    columns = (
        stored["times_ms"].tolist(),
        stored["targets_px"].reshape(-1, 2),
        stored["landmarks_px"].reshape(-1, LANDMARK_COUNT, 3),
        zip(crops[::2], crops[1::2], strict=True),
        stored["crop_origins_px"].reshape(-1, 2, 2),
    )
    if not (len(shapes) and shapes.min() > 0 and min(frame_size) > 0 and crops[0].dtype == np.uint8):
        raise ValueError("It has no usable crops.")
    if not all(np.isfinite(column).all() for column in columns if isinstance(column, np.ndarray)):
        raise ValueError("It has values that are not numbers.")
    return [
        CalibrationSample(time_ms, target_px, FaceCrop(frame_size, landmarks_px, pair, origins_px))
        for time_ms, target_px, landmarks_px, pair, origins_px in zip(*columns, strict=True)
    ]
