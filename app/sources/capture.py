"""Reads a camera on a thread of its own, so that slow work drops frames instead of falling behind."""

import threading
from contextlib import suppress

from app.sources.clock import now_ms
from app.sources.frame import Frame, LiveCamera
from models.errors import UserError

SILENCE_MS = 2000.0
RETRY_S = 0.5


class Capture:
    """A camera that fails is opened again until it works."""

    def __init__(self, camera: LiveCamera) -> None:
        self._camera = camera
        self._changed, self._closing = threading.Condition(), threading.Event()
        self._newest: Frame | None = None
        self._heard_ms = now_ms()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str:
        silent = now_ms() - self._heard_ms > SILENCE_MS
        return f"The camera “{self._camera.name}” stopped sending frames. Tracking resumes when it does." * silent

    def newest(self, timeout_s: float) -> Frame | None:
        """The latest frame not yet taken, waiting for one if need be."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest, timeout_s)
            frame, self._newest = self._newest, None
        return frame

    def close(self) -> None:
        """A driver that hangs is left to the daemon thread."""
        self._closing.set()
        self._thread.join(timeout=1.5)

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                try:
                    frame = self._camera.read()
                except UserError:
                    self._recover()
                    continue
                with self._changed:
                    self._newest, self._heard_ms = frame, now_ms()
                    self._changed.notify()
        finally:
            self._camera.close()

    def _recover(self) -> None:
        while not self._closing.wait(RETRY_S):
            with suppress(UserError, OSError):
                self._camera.reopen()
                return
