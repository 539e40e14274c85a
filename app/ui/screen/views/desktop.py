"""A task on the desktop. The stage is out of the way, and the screen is kept if the trial says so."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMargins, QRectF, Qt
from PySide6.QtGui import QCursor, QImage, QPainter, QPen, QTransform

from app.live.commands import AddScreenshot
from app.storage.recording import SCREEN_VIDEO_FILE
from app.study.kinds import Keep
from app.study.run import Turn
from app.ui.screen.screenshots import Screenshots
from app.ui.screen.views.view import Setting, View
from models.errors import explain

if TYPE_CHECKING:
    from app.storage.screen_video import ScreenVideo

VIDEO_RATE_HZ = 10
INTERVALS_MS = {Keep.VIDEO: 1000 / VIDEO_RATE_HZ, Keep.SCREENSHOTS: 1000.0}
FADING_MS = 400.0
"""A window that has been hidden may be seen for this long."""
SHADOW = QMargins(30, 30, 30, 30)
"""A desktop draws this far round a window."""
POINTER_RADIUS = 6


class DesktopView(View):
    """While the screen is kept, the bar stays away until the pointer calls it, and is never in a picture."""

    def __init__(self, setting: Setting, turn: Turn) -> None:
        folder = setting.folder
        self._setting = setting
        self._bar = setting.bar
        self._monitor = setting.monitor
        self._keep = turn.trial.keep if folder else Keep.NOTHING
        self._waits_to_be_called = turn.trial.keep is not Keep.NOTHING
        self._video_path = folder / SCREEN_VIDEO_FILE.format(trial=turn.planned.number) if folder else Path()
        self._screenshots = Screenshots()
        self._video: ScreenVideo | None = None
        self._start_ms = math.inf
        self._bar_seen_ms = -math.inf
        self._without_bar = QImage()
        """The last picture that was taken while the bar was away."""

    @property
    def logs_mouse(self) -> bool:
        """Whether the participant's clicks and scrolling are to be logged."""
        return self._keep is Keep.VIDEO

    def begin(self, time_ms: float) -> None:
        self._start_ms = time_ms
        self._bar.start(self._monitor, time_ms, self._waits_to_be_called)
        if self._keep is not Keep.NOTHING:
            self.next_change_ms = time_ms + FADING_MS

    def tick(self, time_ms: float) -> None:
        if self._bar.isVisible():
            self._bar_seen_ms = time_ms
        if self._keep is Keep.NOTHING:
            return
        if self._setting.stage.isVisible():  # A check is under way.
            self.next_change_ms = time_ms + FADING_MS
        elif time_ms >= self.next_change_ms:
            interval_ms = INTERVALS_MS[self._keep]
            self.next_change_ms += interval_ms * (1 + (time_ms - self.next_change_ms) // interval_ms)
            self._take_picture(time_ms)

    def close(self) -> None:
        self._bar.finish()
        try:
            if self._video:
                self._video.close()
        except OSError as error:
            self._give_up_video(error)

    def _take_picture(self, time_ms: float) -> None:
        if self._video and self._video.is_busy:
            return
        picture = self._monitor.grabWindow().toImage().convertToFormat(QImage.Format.Format_RGB32)
        if picture.isNull():
            return
        picture.setDevicePixelRatio(1)
        if time_ms - self._bar_seen_ms < FADING_MS:
            self._paint_out_bar(picture)
        else:
            self._without_bar = QImage(picture)
        if self._keep is Keep.VIDEO:
            self._add_to_video(time_ms, picture)
        elif jpeg := self._screenshots.encode_if_changed(picture):
            self._setting.send(AddScreenshot(time_ms, jpeg))

    def _to_picture(self, picture: QImage) -> QTransform:
        """From the desktop's coordinates to the pixels of a picture of the monitor."""
        area = self._monitor.geometry()
        scale = picture.width() / area.width()
        return QTransform.fromScale(scale, scale).translate(-area.left(), -area.top())

    def _paint_out_bar(self, picture: QImage) -> None:
        """Its place shows what was last seen there."""
        place = self._to_picture(picture).mapRect(QRectF(self._bar.covered.marginsAdded(SHADOW)))
        with QPainter(picture) as painter:
            painter.fillRect(place, Qt.GlobalColor.gray)
            painter.drawImage(place, self._without_bar, place)

    def _add_to_video(self, time_ms: float, picture: QImage) -> None:
        """The first picture stands for the time from the task's onset."""
        from app.storage.screen_video import ScreenVideo  # FFmpeg is loaded only for a study that needs it.

        pointer = self._to_picture(picture).map(QCursor.pos().toPointF())
        with QPainter(picture) as painter:  # No system puts the pointer in a picture of the screen.
            painter.setPen(QPen(Qt.GlobalColor.black, 2))
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawEllipse(pointer, POINTER_RADIUS, POINTER_RADIUS)
        bgra = np.array(picture.constBits()).reshape(picture.height(), picture.width(), 4)
        video_ms = time_ms - self._start_ms if self._video else 0.0
        try:
            self._video = self._video or ScreenVideo(self._video_path, picture.size().toTuple(), VIDEO_RATE_HZ)
            self._video.add(video_ms, bgra)
        except OSError as error:
            self._give_up_video(error)

    def _give_up_video(self, error: OSError) -> None:
        """The task goes on for as long as its gaze can be written."""
        self._keep = Keep.NOTHING
        self.next_change_ms = math.inf
        self._setting.warn(f"The video of the screen ends early. {explain(error)}")
