"""Whole frames of someone who was shown known targets, reduced to what the tracker keeps of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from calibration.sample import CalibrationSample
from models.face_crop import FaceCrop
from models.geometry import Array, Image
from models.landmarks import Landmarker


class Frames(NamedTuple):
    """Frames with known targets."""

    faces: Sequence[FaceCrop | None]
    """None where no face was found."""
    targets_px: Array
    """(frames, 2)"""
    times_ms: Array
    """(frames,)"""

    @classmethod
    def find_faces(cls, images: Iterable[Image], targets_px: Array, landmarker: Landmarker, times_ms: Array) -> Frames:
        """From BGR images, each of which is searched on its own as a still."""
        return cls([FaceCrop.cut(image, landmarker.find(image)) for image in images], targets_px, times_ms)

    def then(self, other: Frames) -> Frames:
        """These frames followed by the other's."""
        return Frames(
            faces=[*self.faces, *other.faces],
            targets_px=np.vstack([self.targets_px, other.targets_px]),
            times_ms=np.concatenate([self.times_ms, other.times_ms]),
        )

    def calibration_samples(self) -> list[CalibrationSample]:
        """The frames that have a face."""
        rows = zip(self.times_ms, self.targets_px, self.faces, strict=True)
        return [CalibrationSample(time_ms, target_px, face) for time_ms, target_px, face in rows if face]
