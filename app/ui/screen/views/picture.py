"""An image, or several side by side."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from app.storage.event_log import LoggedEvent
from app.storage.run_info import Panel
from app.study import panels
from app.study.run import Turn
from app.ui.screen.views.view import Setting, View


class PictureView(View):
    """The picture is scaled to the monitor's own pixels beforehand, so that painting it is only a copy."""

    def __init__(self, setting: Setting, turn: Turn, onset: LoggedEvent) -> None:
        self._setting = setting
        self._onset = onset
        size = setting.device_size_of(onset)
        picture = QImage(str(turn.material.stimulus.picture))
        self._picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        if turn.planned.panels:
            self._picture = _rearranged(self._picture, turn.planned.panels)

    def draw(self, painter: QPainter) -> None:
        painter.drawImage(self._setting.area_of(self._onset), self._picture)


def _rearranged(in_design_order: QImage, images: Sequence[Panel]) -> QImage:
    """The picture with each image in the cell that this participant is to see it in."""
    width_px, height_px = panels.SIZE_PX
    scale = QTransform.fromScale(in_design_order.width() / width_px, in_design_order.height() / height_px)
    cells = [scale.mapRect(QRectF(*cell)) for cell in panels.lay_out(len(images))]
    rearranged = in_design_order.copy()
    with QPainter(rearranged) as painter:
        for image, own_cell in zip(images, cells, strict=True):
            painter.drawImage(cells[image.shown_in], in_design_order, own_cell)
    return rearranged
