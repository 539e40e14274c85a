"""Paints what surrounds the gaze in a replay, in the window and in saved pictures alike: titles, areas and a key."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF, QTransform

from app.analysis.colours import colour_areas
from app.analysis.style import Overlay, Style
from app.ui.review.viewport import TITLE_HEIGHT
from app.ui.widgets.heatmap_view import paint_heat_legend

if TYPE_CHECKING:
    from app.analysis.areas import Area
    from app.analysis.viewings import Viewing
    from models.geometry import Array

KEY_HEIGHT = 24
SWATCH_RADIUS = 5
SPACING = 6
MAX_TAG_WIDTH = 160
NOTICE_SHADE = QColor(0, 0, 0, 170)
MIN_SCROLL_MARK = QSizeF(6, 24)
BESIDE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def paint_title(
    painter: QPainter, picture: QRectF, level: str, viewings: Sequence[Viewing], style: Style, ink: QColor
) -> None:
    """Say above a picture whose gaze is in it."""
    from app.analysis.viewings import describe_people  # Too slow to import as the window opens.

    line = QRectF(picture.left(), picture.top() - TITLE_HEIGHT, picture.width(), TITLE_HEIGHT)
    painter.save()
    painter.setPen(ink)
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    title = " · ".join(filter(None, [level, describe_people(viewings), style.describe_limit(len(viewings))]))
    painter.drawText(line, BESIDE, _elided(painter, title, line.width()))
    painter.restore()


def paint_notice(painter: QPainter, picture: QRectF, text: str) -> None:
    """Write a few words in a picture's top right corner, so that they can be read on anything."""
    tag = QRectF(QPointF(), painter.fontMetrics().size(0, text).toSizeF() + QSizeF(2 * SPACING, SPACING))
    tag.moveTopRight(picture.topRight() + QPointF(-2 * SPACING, SPACING))
    painter.fillRect(tag, NOTICE_SHADE)
    painter.setPen(QColor("white"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def paint_scroll_mark(painter: QPainter, picture: QRectF, part_px: QRectF, height_px: float) -> None:
    """Show at a picture's right edge how far down a stimulus of this height it lies, unless it has all of it."""
    if part_px.height() > height_px - 1:
        return
    length = max(picture.height() * part_px.height() / height_px, MIN_SCROLL_MARK.height())
    top = picture.top() + (picture.height() - length) * part_px.top() / (height_px - part_px.height())
    width = MIN_SCROLL_MARK.width()
    painter.setPen(QPen(QColor("white"), 1))
    painter.setBrush(NOTICE_SHADE)
    painter.drawRoundedRect(QRectF(picture.right() - width - 1, top, width, length), width / 2, width / 2)


def paint_areas(painter: QPainter, areas: Sequence[Area], to_widget: QTransform, top: float) -> None:
    """Outline areas where they stand. A name lies above its area, unless it would then be above `top`."""
    colours = colour_areas(area.name for area in areas)
    for area in areas:
        colour = QColor(colours[area.name])
        outlines = [to_polygon(outline_px, to_widget) for outline_px in area.outlines_px]
        for outline in outlines:
            paint_outline(painter, outline, colour)
        name = _elided(painter, area.name, MAX_TAG_WIDTH)
        tag = QRectF(outlines[0].boundingRect().topLeft(), painter.fontMetrics().size(0, f" {name} ").toSizeF())
        if tag.top() - tag.height() >= top:
            tag.translate(0, -tag.height())
        painter.fillRect(tag, colour)
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)


def paint_outline(painter: QPainter, outline: QPolygonF, colour: QColor) -> None:
    """A coloured line on a white one, so that it shows on any picture."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor("white"), 3.5), QPen(colour, 2)):
        painter.setPen(pen)
        painter.drawPolygon(outline)


def to_polygon(corners_px: Array, to_widget: QTransform) -> QPolygonF:
    """Corners (corners, 2) of the stimulus, in the widget."""
    return to_widget.map(QPolygonF([QPointF(x, y) for x, y in corners_px.tolist()]))


def paint_key(
    painter: QPainter, line: QRectF, style: Style, time_ms: float, colours: Mapping[str, str], ink: QColor
) -> None:
    """Say what time a picture shows, and what its colours mean. `colours` are its participants'."""
    start_s = style.window_start_ms(time_ms) / 1000
    when = f"At {time_ms / 1000:.1f} s" if style.overlay is Overlay.GAZE else f"{start_s:.1f} to {time_ms / 1000:.1f} s"
    painter.setPen(ink)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, when)
    free = line.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(when) - 3 * SPACING, 0)

    def write(text: str) -> None:
        painter.setPen(ink)
        painter.drawText(free, BESIDE, text)
        free.setLeft(free.left() + painter.fontMetrics().horizontalAdvance(text) + SPACING)

    if style.overlay is Overlay.HEATMAP:
        paint_heat_legend(painter, free)
        return
    for participant, colour in colours.items():
        if free.width() < painter.fontMetrics().horizontalAdvance(f"{participant} …") + 4 * SWATCH_RADIUS + SPACING:
            write("…")
            break
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QPointF(free.left() + SWATCH_RADIUS, free.center().y()), SWATCH_RADIUS, SWATCH_RADIUS)
        free.setLeft(free.left() + 3 * SWATCH_RADIUS)
        write(f"{participant} ")


def _elided(painter: QPainter, text: str, width: float) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))
