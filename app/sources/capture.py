"""Reads a camera on a thread of its own, so that slow work drops frames instead of falling behind."""

import logging
import threading
from contextlib import suppress

import numpy as np

from app.sources.clock import now_ms
from app.sources.frame import Frame
from app.sources.source import LiveSource
from models.errors import UserError
from models.geometry import Image

LOST_AFTER_MS = 2000.0
RETRY_S = 0.5
CLOSE_WAIT_S = 1.5
MAX_FAULTS_IN_A_ROW = 3
"""A fault in a driver or a decoder costs only its frame. After this many, the camera is opened again."""
BLANK_RANGE = 8
"""A picture with less contrast than this, in grey levels, may well be the same from frame to frame."""
GLANCE_STEP_PX = 16


class Capture:
    """Keeps a camera's newest frame. A camera that fails is opened again until it works.

    A sensor's noise makes every real picture differ. So an exact copy comes from a driver that fills out its rate, or
    from a camera that has frozen, and counts as no frame at all.
    """

    def __init__(self, source: LiveSource) -> None:
        self._source = source
        self._newest: Frame | None = None
        self._last_image: Image | None = None
        self._copies = 0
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
        while not self._closing.is_set():
            self._read_until_it_fails()
            self._reopen()
        with suppress(Exception):
            self._source.close()

    def _read_until_it_fails(self) -> None:
        faults_in_a_row = 0
        while faults_in_a_row < MAX_FAULTS_IN_A_ROW and not self._closing.is_set():
            try:
                self._keep(self._source.read())
                faults_in_a_row = 0
            except UserError:
                return
            except Exception:
                logging.info("The camera's frame could not be read", exc_info=True)
                faults_in_a_row += 1

    def _keep(self, frame: Frame) -> None:
        if self._last_image is not None and _is_copy(frame.image, self._last_image):
            self._copies += 1
            return
        self._last_image = frame.image
        with self._frame_arrived:
            self._newest = frame._replace(number=frame.number - self._copies)
            self._last_heard_ms = now_ms()
            self._frame_arrived.notify()

    def _reopen(self) -> None:
        while not self._closing.wait(RETRY_S):
            with suppress(Exception):
                self._source.reopen()
                return


def _is_copy(image: Image, earlier: Image) -> bool:
    """A glance at a few of the pixels tells nearly all pictures apart. A blank one is left to be found faceless."""
    glance = np.s_[::GLANCE_STEP_PX, ::GLANCE_STEP_PX]
    if not np.array_equal(image[glance], earlier[glance]) or np.ptp(image[glance]) < BLANK_RANGE:
        return False
    return np.array_equal(image, earlier)
