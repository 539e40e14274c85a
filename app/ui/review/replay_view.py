"""A replay's panels, which can be zoomed and panned. Their pictures are drawn off the window's thread."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QResizeEvent, QShowEvent, QTransform, QWheelEvent

from app.analysis.style import Overlay, Style
from app.ui.review.latest_job import LatestJob
from app.ui.review.painting import KEY_HEIGHT, paint_key, paint_notice, paint_scroll_mark, paint_title
from app.ui.review.still_loader import StillLoader
from app.ui.review.viewport import Viewport, lay_out_panels
from app.ui.widgets.pictures import Picture, to_qimage

if TYPE_CHECKING:
    from app.analysis.backdrops import Still
    from app.analysis.heatmap import Heatmap
    from app.analysis.replay import Replay
    from models.geometry import Image

BACKGROUND = QColor(128, 128, 128, 30)
ZOOM_STEP = 1.25
WHEEL_NOTCH = 120
MIN_SIZE = 300, 150
LOADING = "Loading the picture…"


class Drawn(NamedTuple):
    """One moment of a replay, as it was drawn."""

    replay: Replay
    time_ms: float
    style: Style
    part_px: QRectF
    pictures: list[Image]
    is_loading: bool
    """Whether the gaze lies on grey, or on the picture of a very different moment, until its own is read."""


class ReplayView(Picture):
    """Until a new picture is ready, the last is moved and scaled to stand for it."""

    def __init__(self) -> None:
        super().__init__("The stimulus, with gaze and areas")
        self.setMinimumSize(*MIN_SIZE)
        self.drawing = LatestJob(self)
        self.stills = StillLoader(self)
        self.stills.due.connect(self._start_drawing)
        self.replay: Replay | None = None
        self.drawn: Drawn | None = None
        self.empty_message = "Open a recording, or a folder of them."
        self._viewport = Viewport(QSizeF(1, 1))
        self._is_tall = False
        self._fills_width = False
        """Whether a tall page is to fill its panel's width however that changes, as it does until it is zoomed."""
        self._time_ms = 0.0
        self._style = Style()
        self._heatmaps: Callable[[], list[Heatmap]] = list
        """Gives those of the moment, on the drawing thread. They are kept, since zoom and opacity do not alter them."""

    @property
    def is_busy(self) -> bool:
        """Whether what is on show will still change."""
        return self.drawing.is_busy or self.stills.reading.is_busy

    def show_replay(self, replay: Replay | None) -> None:
        """Take another replay, which `show_moment` then draws. The zoom stays if the stimulus does."""
        before = self.replay
        self.replay = replay
        self.stills.use(replay.backdrop if replay else None)
        self._renew_heatmaps()
        if replay is None:
            self.drawn = None
        elif before is None or replay.stimulus != before.stimulus:
            self._is_tall = replay.stimulus.is_tall
            self._fills_width = self._is_tall
            self._viewport = Viewport(QSizeF(replay.stimulus.width_px, replay.stimulus.height_px))
            self._viewport.show_top()
        self.update()

    def show_moment(self, time_ms: float, style: Style) -> None:
        """Show the gaze up to a moment."""
        has_other_gaze = time_ms != self._time_ms or style._replace(opacity=self._style.opacity) != self._style
        self._time_ms = time_ms
        self._style = style
        if has_other_gaze:
            self._renew_heatmaps()
        self._redraw()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom in or out, round a point or else the middle."""
        if self.replay:
            panel = self.panel_at(about)
            self._fills_width = False
            self._viewport.zoom_by(factor, panel, panel.center() if about is None else about)
            self._redraw()

    def zoom_to_fit(self) -> None:
        """Show all of the stimulus."""
        self.zoom_by(0)

    def pan_by(self, step: QPointF) -> None:
        """Move the stimulus by a step in the widget's pixels."""
        self._viewport.pan_by(step, self.panels()[0])
        self._redraw()

    def panels(self) -> list[QRectF]:
        """The place of each of the replay's panels."""
        count = len(self.replay.panels) if self.replay else 1
        return lay_out_panels(count, QRectF(self.rect()).adjusted(0, 0, 0, -KEY_HEIGHT), self._viewport.size_px)

    def panel_at(self, position: QPointF | None) -> QRectF:
        """The panel at a point, or else the first."""
        panels = self.panels()
        return next((panel for panel in panels if position is not None and panel.contains(position)), panels[0])

    def stimulus_to_widget(self, panel: QRectF | None = None) -> QTransform:
        """From the stimulus's pixels to the widget's, in a panel or else in the first."""
        return self._viewport.to_panel(panel or self.panels()[0])

    def close_jobs(self) -> None:
        """Stop drawing, and release any video."""
        self.drawing.close()
        self.stills.close()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel zooms. On a tall page it scrolls, and zooms with Ctrl."""
        if self.replay and self._is_tall and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(event.angleDelta().toPointF())
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        """Any video is released, since Windows lets nobody rename its folder while it is open."""
        self.stills.release()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint each panel, and then the key."""
        drawn = self.drawn
        if self.replay is None or drawn is None or drawn.replay.stimulus != self.replay.stimulus:
            painter.fillRect(area, BACKGROUND)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "" if self.replay else self.empty_message)
            return
        ink = self.palette().windowText().color()
        parts = zip(self.panels(), drawn.pictures, drawn.replay.panels.items(), strict=False)
        for panel, picture, (level, viewings) in parts:
            to_widget = self.stimulus_to_widget(panel)
            painter.save()
            painter.setClipRect(panel)
            self._paint_picture(painter, to_widget.mapRect(drawn.part_px), to_qimage(picture))
            self.draw_over(painter, panel, drawn.time_ms)
            painter.restore()
            in_view = to_widget.mapRect(self._viewport.part_in(panel))
            paint_title(painter, in_view, level, viewings, drawn.style, ink)
            paint_scroll_mark(painter, in_view, self._viewport.part_in(panel), self._viewport.size_px.height())
            if drawn.is_loading:
                paint_notice(painter, in_view, LOADING)
        key = QRectF(area.left(), area.bottom() - KEY_HEIGHT, area.width(), KEY_HEIGHT)
        paint_key(painter, key, drawn.style, drawn.time_ms, drawn.replay.shown_colours, ink)

    def draw_over(self, painter: QPainter, panel: QRectF, time_ms: float) -> None:
        """Paint on a panel's picture, which is of this time. A subclass overrides this."""

    def _paint_picture(self, painter: QPainter, place: QRectF, picture: QImage) -> None:
        """One that was drawn for this size is copied as it is. Smoothing it would only be slow, and blur it."""
        has_its_size = (place.size() * self.devicePixelRatio()).toSize() == picture.size()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not has_its_size)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(place, picture)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _renew_heatmaps(self) -> None:
        if self.replay and self._style.overlay is Overlay.HEATMAP:
            start_ms = self._style.window_start_ms(self._time_ms)
            self._heatmaps = cache(partial(self.replay.heatmaps, start_ms, self._time_ms))
        else:
            self._heatmaps = list

    def _redraw(self) -> None:
        if self.replay and self.isVisible():
            if self._fills_width:
                self._viewport.fill_width(self.panels()[0])
            self.stills.ask(self._time_ms)
            if not self.drawing.is_busy:  # The picture is still being read, which leaves time for these.
                self.drawing.run(self._heatmaps, then=lambda _: None)
        self.update()

    def _start_drawing(self) -> None:
        if self.replay:
            part_px = self._viewport.part_in(self.panels()[0])
            size = (self.stimulus_to_widget().mapRect(part_px).size() * self.devicePixelRatio()).toSize()
            size_px = max(size.width(), 1), max(size.height(), 1)
            moment = Drawn(self.replay, self._time_ms, self._style, part_px, [], self.stills.is_far_off)
            self.drawing.ask(partial(_draw, moment, size_px, self._heatmaps, self.stills.still), self._show)

    def _show(self, drawn: Drawn) -> None:
        self.drawn = drawn
        self.update()


def _draw(moment: Drawn, size_px: tuple[int, int], heatmaps: Callable[[], list[Heatmap]], still: Still | None) -> Drawn:
    """The moment with its pictures. With no `still`, they are on grey."""
    from app.analysis.backdrops import Still  # Too slow to import as the window opens.
    from app.analysis.pictures import Box

    replay = moment.replay
    part = Box(moment.part_px.left(), moment.part_px.top(), moment.part_px.width(), moment.part_px.height())
    pictures = replay.draw(moment.time_ms, moment.style, part, size_px, heatmaps(), still or Still(replay.stimulus))
    return moment._replace(pictures=pictures)
