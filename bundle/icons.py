"""Makes the icon files that desktops want from assets/icon.svg."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from layout import ROOT

SIZE_PX = 256


def write_icon(path: Path) -> Path:
    """Save the icon as a .png file, or as an .ico file with each size that Windows uses."""
    picture = QImage(SIZE_PX, SIZE_PX, QImage.Format.Format_RGBA8888)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icon.svg")).render(painter)
    Image.frombytes("RGBA", (SIZE_PX, SIZE_PX), bytes(picture.constBits())).save(path)
    return path
