"""A moment of a replay as a picture at the stimulus's own resolution, whatever the zoom. It is slow to import."""

import math
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from app.analysis.areas import Area
from app.analysis.pictures import picture_size_px, whole_of
from app.analysis.replay import Replay
from app.analysis.style import Style
from app.ui.review.painting import KEY_HEIGHT, paint_areas, paint_key, paint_title
from app.ui.review.viewport import GAP, place_in_grid
from app.ui.widgets.pictures import to_qimage
from models.geometry import Image

PANEL_WIDTH = 800
"""The text and lines are as large as on a picture of this width in the window."""
FONT_SIZE = 13
MAX_COLUMNS = 3


class Moment(NamedTuple):
    """What the window shows. Its replay has a backdrop of its own, since it is drawn on another thread."""

    replay: Replay
    time_ms: float
    style: Style
    areas: Sequence[Area]

    @property
    def size_px(self) -> tuple[int, int]:
        """That of each panel."""
        return picture_size_px(self.replay.stimulus, max_width_px=math.inf)


def plain_picture(moment: Moment) -> QImage:
    """The stimulus and the gaze, with any panels edge to edge."""
    joined = np.hstack(_draw_panels(moment))
    return to_qimage(joined).copy()


def transparent_picture(moment: Moment) -> QImage:
    """The heatmap alone."""
    heatmaps = moment.replay.heatmaps(moment.style.window_start_ms(moment.time_ms), moment.time_ms)
    bgra = np.hstack([heatmap.layer(*moment.size_px, moment.style.opacity) for heatmap in heatmaps])
    return to_qimage(bgra).copy()


def labelled_picture(moment: Moment) -> QImage:
    """The panels on white, with their titles, areas and key."""
    replay = moment.replay
    width_px, height_px = moment.size_px
    scale = max(width_px / PANEL_WIDTH, 1)
    count = len(replay.panels)
    columns = math.ceil(count / math.ceil(count / MAX_COLUMNS))
    size = QSizeF(PANEL_WIDTH, PANEL_WIDTH * height_px / width_px)
    panels = place_in_grid(count, columns, size, QPointF(GAP, GAP / 2))
    key = QRectF(GAP, panels[-1].bottom(), panels[columns - 1].right() - GAP, KEY_HEIGHT)

    picture = QImage((QSizeF(key.right() + GAP, key.bottom() + GAP / 2) * scale).toSize(), QImage.Format.Format_RGB32)
    picture.fill(QColor("white"))
    ink = QColor("black")
    areas = [area.at(moment.time_ms) for area in moment.areas]
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, width_px < PANEL_WIDTH)
        painter.scale(scale, scale)
        font = painter.font()
        font.setPixelSize(FONT_SIZE)
        painter.setFont(font)
        for panel, pixels, (level, viewings) in zip(panels, _draw_panels(moment), replay.panels.items(), strict=True):
            zoom = PANEL_WIDTH / replay.stimulus.width_px
            painter.drawImage(panel, to_qimage(pixels))
            painter.setClipRect(panel)
            paint_areas(painter, areas, QTransform(zoom, 0, 0, zoom, panel.left(), panel.top()), panel.top())
            painter.setClipping(False)
            paint_title(painter, panel, level, viewings, moment.style, ink)
        paint_key(painter, key, moment.style, moment.time_ms, replay.shown_colours, ink)
    return picture


def _draw_panels(moment: Moment) -> list[Image]:
    with closing(moment.replay.backdrop):
        return moment.replay.draw(moment.time_ms, moment.style, whole_of(moment.replay.stimulus), moment.size_px)
