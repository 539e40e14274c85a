"""Reads a camera on a thread of its own, so that slow work drops frames instead of falling behind."""

import threading

from app.sources.frame import Frame, LiveCamera
from models.errors import UserError


class Capture:
    def __init__(self, camera: LiveCamera) -> None:
        self.camera = camera
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._failure: UserError | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    def newest(self, timeout_s: float) -> Frame | None:
        """The latest frame not yet taken, waiting for one if need be. Raises what stopped the camera."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._failure, timeout_s)
            frame, self._newest = self._newest, None
        if frame is None and self._failure:
            raise self._failure
        return frame

    def close(self) -> None:
        self._closing = True
        self._thread.join(timeout=3)

    def _run(self) -> None:
        try:
            while not self._closing:
                frame = self.camera.read()
                with self._changed:
                    self._newest = frame
                    self._changed.notify()
        except UserError as error:
            with self._changed:
                self._failure = error
                self._changed.notify()
        finally:
            self.camera.close()
