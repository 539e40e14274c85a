"""Draws gaze, scanpaths and clicks on a picture of some part of a stimulus."""

import cv2
import numpy as np

from app.analysis.colours import to_bgr
from app.analysis.pictures import Box
from app.analysis.scanpaths import Scanpath
from models.geometry import Array, Image

WHITE = 255, 255, 255
BLACK = 0, 0, 0
USUAL_WIDTH_PX = 900
"""The sizes below are for a picture of this width, and grow with it."""
ONE_SECOND_RADIUS = 21
MIN_RADIUS = 8
"""Room for a number."""
NUMBER_SIZE = 10
LINE_WIDTH = 1.6
GAZE_RADIUS = 7
CLICK_RADIUS = 13
MIN_SCALE = 0.8
BOLD = 600
FAR_OUTSIDE_PX = 1e6
"""Points are held within this, since OpenCV draws in whole numbers."""
FONT_NAME = "sans"
"""OpenCV's own."""


class Canvas:
    """A BGR picture of a `part` of a stimulus, which is drawn on in the stimulus's own pixels."""

    def __init__(self, picture: Image, part: Box) -> None:
        self.picture = picture
        height_px, width_px = picture.shape[:2]
        self._font = cv2.FontFace(FONT_NAME)
        self._corner_px = np.array([part.left, part.top])
        self._zoom = np.array([width_px / part.width, height_px / part.height])
        self._scale = max(width_px / USUAL_WIDTH_PX, MIN_SCALE)

    def draw_scanpath(self, scanpath: Scanpath, colour: str) -> None:
        """The first fixation lies on top."""
        bgr = to_bgr(colour)
        centres = self._place(scanpath.centres_px)
        cv2.polylines(self.picture, [centres], False, bgr, self._size(LINE_WIDTH), cv2.LINE_AA)
        radii = np.maximum(ONE_SECOND_RADIUS * scanpath.radii, MIN_RADIUS).tolist()
        circles = zip(centres.tolist(), radii, scanpath.numbers.tolist(), strict=True)
        for centre, radius, number in reversed(list(circles)):
            self._draw_disc(centre, radius, bgr, rim=1)
            self._write_centred(str(number), centre)

    def draw_gaze(self, point_px: Array, colour: str) -> None:
        """A dot with a white rim."""
        self._draw_disc(self._place(point_px).tolist(), GAZE_RADIUS, to_bgr(colour), rim=2)

    def draw_click(self, point_px: Array) -> None:
        """A ring in white on black, which shows on any picture."""
        centre = self._place(point_px).tolist()
        for colour, width in ((BLACK, 4), (WHITE, 2)):
            cv2.circle(self.picture, centre, self._size(CLICK_RADIUS), colour, self._size(width), cv2.LINE_AA)

    def _place(self, points_px: Array) -> Array:
        placed_px = (points_px - self._corner_px) * self._zoom
        return placed_px.clip(-FAR_OUTSIDE_PX, FAR_OUTSIDE_PX).astype(np.int32)

    def _size(self, usual_px: float) -> int:
        return max(round(usual_px * self._scale), 1)

    def _draw_disc(self, centre: list[int], radius: float, colour: tuple[int, int, int], rim: float) -> None:
        cv2.circle(self.picture, centre, self._size(radius) + self._size(rim), WHITE, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(self.picture, centre, self._size(radius), colour, cv2.FILLED, cv2.LINE_AA)

    def _write_centred(self, text: str, centre: list[int]) -> None:
        size = self._size(NUMBER_SIZE)
        _, _, width, _ = cv2.getTextSize((0, 0), text, (0, 0), self._font, size, BOLD)
        x, y = centre
        cv2.putText(self.picture, text, (x - width // 2 + 1, y + round(0.42 * size)), WHITE, self._font, size, BOLD)
