"""A video with its sound. Its frames are decoded on a thread of their own, and drawn by the clock."""

import math
import queue
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from av.video.reformatter import VideoReformatter
from PySide6.QtGui import QImage, QPainter

from app.sources.clock import now_ms
from app.storage.event_log import LoggedEvent
from app.storage.video_log import DrawnFrame
from app.study.run import Turn
from app.study.sound import Sound
from app.study.video import read_frames
from app.ui.screen.views.view import Setting, View
from models.errors import UserError, explain
from models.geometry import Image

FRAMES_AHEAD = 1
"""In the queue. One more waits at each end of it."""
POLL_MS = 4
"""How soon to look again when the next frame is not ready."""


class _Ready(NamedTuple):
    """A frame at the size at which it is shown."""

    number: int
    time_ms: float
    bgra: Image


class VideoView(View):
    """It logs each frame that it draws. One that is late gives way to the next, and the last stays."""

    def __init__(self, setting: Setting, turn: Turn, onset: LoggedEvent) -> None:
        clip = turn.material.clip
        assert clip, "A video's material has a clip."
        self._setting = setting
        self._onset = onset
        self._start_ms = math.inf
        self._shown: _Ready | None = None
        self._next: _Ready | None = None
        self._has_ended = False
        self._sound = None
        try:
            self._sound = Sound(clip.sound) if clip.sound else None
        except UserError as error:
            setting.warn(str(error))

        size = setting.device_size_of(onset)
        self._decoded: queue.Queue[_Ready | str] = queue.Queue(FRAMES_AHEAD)
        """After the last frame comes any problem, or an empty text."""
        self._is_closed = threading.Event()
        self._decoder = threading.Thread(target=self._decode, args=(clip.path, size.toTuple()), name="video")
        self._decoder.start()

    def expect(self, time_ms: float) -> None:
        """Sound takes a while to reach the speakers, so it has to set off before the first frame."""
        if self._sound:
            self._sound.start_ms = time_ms

    def draw(self, painter: QPainter) -> None:
        if self._shown is None:
            self._shown = self._take(waits=True)
        if self._shown:
            pixels = self._shown.bgra
            height, width, _ = pixels.shape
            picture = QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_RGB32)
            painter.drawImage(self._setting.area_of(self._onset), picture)

    def begin(self, time_ms: float) -> None:
        self._start_ms = time_ms
        self.expect(time_ms)
        self._log_frame(time_ms)

    def tick(self, time_ms: float) -> None:
        before = self._shown
        self._next = self._next or self._take()
        while self._next and self._start_ms + self._next.time_ms <= time_ms:
            self._shown = self._next
            self._next = self._take()
        if self._shown is not before:
            self._setting.stage.repaint()
            self._log_frame(now_ms())
        if self._next:
            self.next_change_ms = self._start_ms + self._next.time_ms
        else:
            self.next_change_ms = math.inf if self._has_ended else time_ms + POLL_MS

    def close(self) -> None:
        if self._sound:
            self._sound.close()
        self._is_closed.set()
        self._decoder.join()

    def _take(self, waits: bool = False) -> _Ready | None:
        if self._has_ended or (self._decoded.empty() and not waits):
            return None
        item = self._decoded.get()
        if isinstance(item, _Ready):
            return item
        self._has_ended = True
        if item:
            self._setting.warn(item)
        return None

    def _log_frame(self, time_ms: float) -> None:
        if self._shown:
            self._setting.log(DrawnFrame(time_ms, int(self._onset.trial), self._shown.number, self._shown.time_ms))

    def _decode(self, path: Path, size_px: tuple[int, int]) -> None:
        problem = f"The video {path} stopped playing."
        reformatter = VideoReformatter()
        try:
            with closing(read_frames(path)) as frames:
                for frame in frames:
                    if self._is_closed.is_set():
                        break
                    is_late = self._start_ms + frame.time_ms + frame.duration_ms < now_ms()
                    if not (is_late and frame.number % 2):  # Converting half of them lets a slow computer catch up.
                        self._hand_over(_Ready(frame.number, frame.time_ms, frame.to_bgra(size_px, reformatter)))
            problem = ""
        except (UserError, OSError) as error:
            problem = explain(error)
        finally:
            self._hand_over(problem)

    def _hand_over(self, item: _Ready | str) -> None:
        while not self._is_closed.is_set():
            with suppress(queue.Full):
                self._decoded.put(item, timeout=0.02)
                return
