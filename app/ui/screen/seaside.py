"""A drawn scene with five things to look at, which lie where the demo's person looks."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import assets

SIZE = QSize(1920, 1080)
PLACES_PX = {
    "balloon": (384, 324),
    "boat": (576, 756),
    "lighthouse": (1056, 454),
    "whale": (1267, 821),
    "sun": (1574, 324),
}
"""The middle of each thing, by its id in the drawing. What it does when it is looked at has that id and "-answer"."""


def load_drawing() -> QSvgRenderer:
    """The scene, whose parts can be drawn one by one."""
    return QSvgRenderer(str(assets.FOLDER / "seaside.svg"))


def save_picture(path: Path) -> None:
    """Write the whole scene as an image. Raises `OSError` if that fails."""
    picture = QImage(SIZE, QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        load_drawing().render(painter)
    if not picture.save(str(path)):
        raise OSError(f"The sample picture could not be written to {path}.")
