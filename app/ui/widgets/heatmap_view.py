"""A finished heatmap with its scale."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.ui.widgets.pictures import CAPTION_HEIGHT, Picture, fit, to_qimage

if TYPE_CHECKING:
    from app.analysis.heatmap import Heatmap
    from models.geometry import Image

PICTURE_PX = 1280
SCALE_LEVELS = 256
SCALE_WIDTH = 140
SCALE_HEIGHT = 10
SCALE_LABEL_WIDTH = 110


class HeatmapView(Picture):
    """The density of gaze over the whole screen."""

    def __init__(self) -> None:
        super().__init__("Heatmap")
        self._picture: Image | None = None
        self._scale: Image | None = None

    def show_heatmap(self, heatmap: Heatmap) -> None:
        """Colour a heatmap, and show it."""
        import numpy as np

        from app.analysis.heatmap import colour

        width, height = np.ceil(heatmap.size_px * PICTURE_PX / heatmap.size_px.max()).astype(int)
        self._picture = colour(heatmap.density, width, height)
        self._scale = colour(np.linspace(0, 1, SCALE_LEVELS)[None], SCALE_LEVELS, 1)
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._picture is None or self._scale is None:
            return
        picture = to_qimage(self._picture)
        view = fit(picture.width(), picture.height(), area.adjusted(0, 0, 0, -CAPTION_HEIGHT))
        painter.drawImage(view, picture)

        scale = QRectF(view.center().x() - SCALE_WIDTH / 2, view.bottom() + SCALE_HEIGHT, SCALE_WIDTH, SCALE_HEIGHT)
        painter.drawImage(scale, to_qimage(self._scale))
        for left, text in ((scale.left() - SCALE_LABEL_WIDTH, "Not looked at"), (scale.right(), "Looked at most")):
            self.caption(painter, QRectF(left, view.top(), SCALE_LABEL_WIDTH, view.height()), text)
