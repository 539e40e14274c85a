"""Reads a camera on a thread of its own, so that slow work drops frames instead of falling behind."""

import threading
from contextlib import suppress

from app.sources.clock import now_ms
from app.sources.frame import Frame
from app.sources.source import LiveSource
from models.errors import UserError

LOST_AFTER_MS = 2000.0
RETRY_S = 0.5
CLOSE_WAIT_S = 1.5


class Capture:
    """Keeps a camera's newest frame. A camera that fails is opened again until it works."""

    def __init__(self, source: LiveSource) -> None:
        self._source = source
        self._newest: Frame | None = None
        self._last_heard_ms = now_ms()
        self._frame_arrived = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str:
        """What to tell the user if the camera has been silent for long. It is empty otherwise."""
        if now_ms() - self._last_heard_ms <= LOST_AFTER_MS:
            return ""
        return f"The camera “{self._source.camera.name}” stopped sending frames. Tracking resumes when it does."

    def take_newest(self, timeout_s: float) -> Frame | None:
        """The latest frame that has not been taken, waiting for one if need be."""
        with self._frame_arrived:
            self._frame_arrived.wait_for(lambda: self._newest, timeout_s)
            frame = self._newest
            self._newest = None
        return frame

    def close(self) -> None:
        """Stop reading and close the camera. A driver that hangs is left behind on the daemon thread."""
        self._closing.set()
        self._thread.join(CLOSE_WAIT_S)

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                try:
                    self._keep(self._source.read())
                except UserError:
                    self._reopen()
        finally:
            self._source.close()

    def _keep(self, frame: Frame) -> None:
        with self._frame_arrived:
            self._newest = frame
            self._last_heard_ms = now_ms()
            self._frame_arrived.notify()

    def _reopen(self) -> None:
        while not self._closing.wait(RETRY_S):
            with suppress(UserError, OSError):
                self._source.reopen()
                return
