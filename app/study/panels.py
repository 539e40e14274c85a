"""The layout of two to four images side by side. Recordings depend on it, so it belongs to their format."""

from typing import NamedTuple

SIZE_PX = 1920, 1080
"""The size of such a stimulus, whatever the screen's."""
MARGIN_PX = 60
"""Round each image. A webcam needs a gap between areas to tell them apart."""


class Cell(NamedTuple):
    """The part of the stimulus that holds one image. All of a trial's are equally large."""

    left_px: int
    top_px: int
    width_px: int
    height_px: int

    def box_for(self, size_px: tuple[int, int]) -> tuple[int, int, int, int]:
        """The left, top, right and bottom of an image that is as large as fits, in the middle."""
        width_px, height_px = size_px
        scale = min((self.width_px - 2 * MARGIN_PX) / width_px, (self.height_px - 2 * MARGIN_PX) / height_px)
        width_px = max(round(width_px * scale), 1)
        height_px = max(round(height_px * scale), 1)
        left_px = self.left_px + (self.width_px - width_px) // 2
        top_px = self.top_px + (self.height_px - height_px) // 2
        return left_px, top_px, left_px + width_px, top_px + height_px


def lay_out(count: int) -> list[Cell]:
    """The cells in reading order: two or three in a row, and four in two rows."""
    rows = 2 if count == 4 else 1
    columns = count // rows
    width_px = SIZE_PX[0] // columns
    height_px = SIZE_PX[1] // rows
    return [
        Cell(column * width_px, row * height_px, width_px, height_px)
        for row in range(rows)
        for column in range(columns)
    ]
