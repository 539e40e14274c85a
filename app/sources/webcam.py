"""Real cameras."""

import sys

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from app.sources.clock import now_ms
from app.sources.frame import Frame
from models.errors import UserError
from models.geometry import Array

# Windows' default, Media Foundation, takes many seconds to open some cameras.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
MODE = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
REFUSED = {
    "win32": "desktop apps may not use it (Settings, Privacy, Camera)",
    "darwin": "your terminal may not use it (System Settings, Privacy & Security, Camera)",
}.get(sys.platform, "you are not in the video group")
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


def list_cameras() -> dict[int, str]:
    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(BACKEND)))


class Webcam:
    simulated = False

    def __init__(self, index: int | None = None) -> None:
        """Open the camera with this number, or the first."""
        cameras = list_cameras()
        if not cameras:
            raise UserError("No camera was found, so connect a webcam or try the demo.")
        index = min(cameras) if index is None else index
        if index not in cameras:
            present = ", ".join(f"{number} ({name})" for number, name in cameras.items())
            raise UserError(f"There is no camera {index}, only {present}.")
        self.index, self.name = index, cameras[index]
        self._count = 0
        self._namesakes = {number for number, name in cameras.items() if name == self.name} - {index}
        self._open()

    def read(self) -> Frame:
        grabbed = self._device.grab()
        time_ms = now_ms()
        image = self._device.retrieve()[1] if grabbed else None
        if image is None:
            raise UserError(f"The camera “{self.name}” gave no frame.")
        self._count += 1
        return Frame(self._count - 1, time_ms, image)

    def show(self, target: Array | None) -> None:
        """A real person needs no telling."""

    def reopen(self) -> None:
        """A camera that is plugged in again may have another number. Its twin must not stand in for it."""
        self.close()
        same = [number for number, name in list_cameras().items() if name == self.name]
        if len(same) <= len(self._namesakes):
            raise UserError(f"The camera “{self.name}” is not connected.")
        self.index = next(number for number in (self.index, *same) if number in same and number not in self._namesakes)
        self._open()

    def close(self) -> None:
        self._device.release()

    def _open(self) -> None:
        self._device = cv2.VideoCapture(self.index, BACKEND)
        self._choose_mode()
        if not self._device.grab():
            self.close()
            raise UserError(f"The camera “{self.name}” is in use by another program, or {REFUSED}.")

    def _choose_mode(self) -> None:
        """720p at 30 Hz, uncompressed if the camera can do that. Over USB 2 most need MJPG for it."""
        self._ask_for_mode()
        falls_short = any(round(self._device.get(setting)) < value for setting, value in MODE.items())
        if BACKEND == cv2.CAP_DSHOW:
            # DirectShow reports the rate asked for, not the one it gives, and forgets the format when the rate is set.
            self._device.set(cv2.CAP_PROP_FOURCC, MJPG)
        elif BACKEND == cv2.CAP_V4L2 and falls_short:
            self._device.set(cv2.CAP_PROP_FOURCC, MJPG)
            self._ask_for_mode()

    def _ask_for_mode(self) -> None:
        for setting, value in MODE.items():
            self._device.set(setting, value)
