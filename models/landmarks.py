"""Face landmarks, from MediaPipe's Face Mesh."""

from collections.abc import Iterator, Sequence
from itertools import chain

import cv2
import numpy as np

from models.face_box import FaceBox
from models.face_detector import FaceDetector
from models.face_mesh import FaceMesh
from models.geometry import Array, Image, image_size

# Face Mesh's numbers for the parts of the eyes. Each has a row for the person's left eye and then their right.
EYE_CORNERS = np.array([[362, 263], [133, 33]])
"""The inner corner and then the outer."""
UPPER_LIDS = np.array([[385, 386, 387], [158, 159, 160]])
LOWER_LIDS = np.array([[380, 374, 373], [153, 145, 144]])

FOREHEAD = 10, 151, 9, 8, 109, 338, 108, 337, 67, 297, 69, 299, 103, 332, 104, 333, 54, 284
NOSE = 168, 6, 197, 195, 5, 4, 1, 122, 351, 196, 419, 3, 248, 45, 275, 188, 412, 198, 420
TEMPLES = 21, 251, 162, 389, 127, 356, 234, 454, 139, 368, 34, 264, 227, 447
CHEEKBONES = 116, 345, 117, 346, 118, 347, 119, 348, 100, 329, 47, 277, 123, 352
RIGID = np.array([*FOREHEAD, *NOSE, *TEMPLES, *CHEEKBONES])
"""The landmarks that neither gaze nor speech moves."""

SETTLING_PASSES = 3
"""Extra passes over a newly found face. It is cropped loosely at first, which is worth degrees of gaze."""


class Landmarker:
    """Finds faces' landmarks in BGR images: (478, 3) in pixels, with each one's relative depth as the third column."""

    def __init__(self) -> None:
        cv2.setNumThreads(1)  # From here on images are small, and OpenCV's pool costs more than it saves.
        self._detector = FaceDetector()
        self._mesh = FaceMesh()

    def find(self, image: Image) -> Array | None:
        """The largest face. None if there is no face."""
        return next(self.search(image), None)

    def search(self, image: Image, thorough: bool = True, besides: Sequence[Array] = ()) -> Iterator[Array]:
        """Each face in turn, largest first, apart from those whose landmarks are in `besides`.

        A `thorough` search goes on to faces that are too small to show in the image as a whole, which is slow.
        """
        rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        known = [box_around(landmarks_px) for landmarks_px in besides]
        in_tiles = self._detector.detect_in_tiles(rgb) if thorough else []
        for boxes in chain([self._detector.detect(rgb)], in_tiles):
            found = []
            for box in boxes:
                landmarks_px = None if any(map(box.is_same_face, known)) else self._settle(image, box)
                if landmarks_px is not None and not any(map(box_around(landmarks_px).is_same_face, known)):
                    known.append(box_around(landmarks_px))
                    found.append(landmarks_px)
            yield from sorted(found, key=lambda landmarks_px: -box_around(landmarks_px).side_px)

    def follow(self, image: Image, before_px: Array) -> Array | None:
        """The face that had the landmarks `before_px` in the frame before. None if it has gone."""
        return self._mesh.fit(image, box_around(before_px))

    def find_reflection(self, mirror_image: Image, landmarks_px: Array) -> Array | None:
        """The landmarks, in an image's mirror image, of the face that has `landmarks_px` in the image itself.

        One pass is enough, since the box comes from landmarks that have settled already.
        """
        width, _ = image_size(mirror_image)
        box = box_around(landmarks_px).mirrored(width)
        return self._mesh.fit(mirror_image, box)

    def close(self) -> None:
        """Stop the models."""
        self._detector.close()
        self._mesh.close()

    def _settle(self, image: Image, box: FaceBox) -> Array | None:
        for _ in range(1 + SETTLING_PASSES):
            landmarks_px = self._mesh.fit(image, box)
            if landmarks_px is None:
                break
            box = box_around(landmarks_px)
        return landmarks_px


def box_around(landmarks_px: Array) -> FaceBox:
    """The box that Face Mesh would be given for a face with these landmarks."""
    left_outer_px, right_outer_px = landmarks_px[EYE_CORNERS[:, 1], :2]
    return FaceBox.around(landmarks_px[:, :2], left_outer_px - right_outer_px)
