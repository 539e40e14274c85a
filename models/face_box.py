"""The part of an image in which a face's landmarks are looked for."""

import math
from typing import NamedTuple

from models.geometry import Array

MARGIN_FACTOR = 1.5
"""Face Mesh was trained on squares this many times the face's longer side."""
UNMOVED_SHARE = 0.1
"""A box has not moved if its place and its side change by less than this share of the side."""


class FaceBox(NamedTuple):
    """A square round a face, turned so that the eyes are level in it."""

    x_px: float
    y_px: float
    """These two are its centre."""
    side_px: float
    roll: float
    """In radians, clockwise."""

    @classmethod
    def around(cls, points_px: Array, across_eyes_px: Array) -> FaceBox:
        """The box for a face that spans `points_px` (n, 2). `across_eyes_px` (2,) runs from right eye to left."""
        columns_px, rows_px = points_px.T
        left, right = columns_px.min(), columns_px.max()
        top, bottom = rows_px.min(), rows_px.max()
        rightward, downward = across_eyes_px
        return cls(
            x_px=(left + right) / 2,
            y_px=(top + bottom) / 2,
            side_px=MARGIN_FACTOR * max(right - left, bottom - top),
            roll=math.atan2(downward, rightward),
        )

    def mirrored(self, image_width_px: int) -> FaceBox:
        """The same box in the image's mirror image."""
        return self._replace(x_px=image_width_px - 1 - self.x_px, roll=-self.roll)

    def is_same_face(self, other: FaceBox) -> bool:
        """Whether either box's centre lies on the face in the other."""
        face_radius_px = max(self.side_px, other.side_px) / MARGIN_FACTOR / 2
        return math.hypot(self.x_px - other.x_px, self.y_px - other.y_px) < face_radius_px

    def is_unmoved_from(self, earlier: FaceBox) -> bool:
        """Whether this box has nearly the place and the size of an earlier one."""
        change_px = math.hypot(self.x_px - earlier.x_px, self.y_px - earlier.y_px, self.side_px - earlier.side_px)
        return change_px < UNMOVED_SHARE * earlier.side_px
