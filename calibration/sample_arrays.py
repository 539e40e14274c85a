"""Samples as the named arrays that files hold."""

from collections.abc import Mapping, Sequence

import numpy as np

from calibration.sample import CalibrationSample
from models.face_crop import FaceCrop
from models.face_mesh import LANDMARK_COUNT
from models.geometry import Array, Image


def pack_samples(samples: Sequence[CalibrationSample], prefix: str = "") -> dict[str, Array]:
    """The arrays of one or more samples, with `prefix` before each name."""
    targets_px = np.array([sample.target_px for sample in samples])
    arrays = {"times_ms": np.array([sample.time_ms for sample in samples]), "targets_px": targets_px}
    arrays |= pack_faces([sample.face for sample in samples])
    return {prefix + name: array for name, array in arrays.items()}


def unpack_samples(
    stored: Mapping[str, Array], frame_size: tuple[int, int], prefix: str = ""
) -> list[CalibrationSample]:
    """The inverse of `pack_samples`. Raises `ValueError` or `KeyError` if the arrays are damaged."""
    times_ms = stored[f"{prefix}times_ms"]
    targets_px = stored[f"{prefix}targets_px"].reshape(-1, 2)
    _check_finite(times_ms, targets_px)
    faces = unpack_faces(stored, frame_size, prefix)
    return [CalibrationSample(*fields) for fields in zip(times_ms.tolist(), targets_px, faces, strict=True)]


def pack_faces(faces: Sequence[FaceCrop]) -> dict[str, Array]:
    """The arrays of one or more faces. Their crops differ in size, so they are stored flat, end to end."""
    crops = [crop for face in faces for crop in face.crops]
    return {
        "landmarks_px": np.array([face.landmarks_px for face in faces]),
        "crop_origins_px": np.array([face.crop_origins_px for face in faces]),
        "crop_shapes": np.array([crop.shape for crop in crops]),
        "crop_pixels": np.concatenate([crop.ravel() for crop in crops]),
    }


def unpack_faces(stored: Mapping[str, Array], frame_size: tuple[int, int], prefix: str = "") -> list[FaceCrop]:
    """The inverse of `pack_faces`. Raises `ValueError` or `KeyError` if the arrays are damaged."""
    landmarks_px = stored[f"{prefix}landmarks_px"].reshape(-1, LANDMARK_COUNT, 3)
    crop_origins_px = stored[f"{prefix}crop_origins_px"].reshape(-1, 2, 2)
    if min(frame_size) <= 0:
        raise ValueError("Its frames have no size.")
    _check_finite(landmarks_px, crop_origins_px)
    pairs = _unpack_crops(stored[f"{prefix}crop_shapes"], stored[f"{prefix}crop_pixels"])
    return [FaceCrop(frame_size, *fields) for fields in zip(landmarks_px, pairs, crop_origins_px, strict=True)]


def _unpack_crops(shapes: Array, pixels: Array) -> list[tuple[Image, Image]]:
    if len(shapes) == 0 or shapes.min() <= 0 or pixels.dtype != np.uint8:
        raise ValueError("It has no usable crops.")
    ends = np.cumsum(shapes.prod(axis=1))
    crops = [piece.reshape(shape) for piece, shape in zip(np.split(pixels, ends[:-1]), shapes, strict=True)]
    return list(zip(crops[::2], crops[1::2], strict=True))


def _check_finite(*arrays: Array) -> None:
    if not all(np.isfinite(array).all() for array in arrays):
        raise ValueError("It has values that are not numbers.")
