"""Real cameras."""

import sys

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from app.sources.clock import now_ms
from app.sources.frame import CameraInfo, Frame
from app.sources.names import FIRST_WEBCAM
from app.sources.source import LiveSource
from models.errors import UserError

if sys.platform == "win32":
    BACKEND = cv2.CAP_DSHOW  # The default, Media Foundation, takes many seconds to open some cameras.
    WHY_REFUSED = "desktop apps may not use it (Settings, Privacy, Camera)"
elif sys.platform == "darwin":
    BACKEND = cv2.CAP_AVFOUNDATION
    WHY_REFUSED = "your terminal may not use it (System Settings, Privacy & Security, Camera)"
else:
    BACKEND = cv2.CAP_V4L2
    WHY_REFUSED = "you are not in the video group"

MODE = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


def list_webcams() -> dict[int, str]:
    """The model's name for the number of each webcam that is connected."""
    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(BACKEND)))


class Webcam(LiveSource):
    """A camera that the system knows. Its name is its number."""

    def __init__(self, name: str = FIRST_WEBCAM) -> None:
        webcams = list_webcams()
        if not webcams:
            raise UserError("No camera was found, so connect a webcam or try the demo.")
        self.index = min(webcams) if name == FIRST_WEBCAM else int(name)
        if self.index not in webcams:
            present = ", ".join(f"{index} ({model})" for index, model in webcams.items())
            raise UserError(f"There is no camera {self.index}, only {present}.")
        self.name = str(self.index)
        self.camera = CameraInfo(webcams[self.index])
        self._twins = set(self._of_same_model(webcams)) - {self.index}
        self._frames_read = 0
        self._open()

    @classmethod
    def accepts(cls, name: str) -> bool:
        return name.isdecimal() or name == FIRST_WEBCAM

    @classmethod
    def list_devices(cls) -> dict[str, str]:
        return {str(index): model for index, model in list_webcams().items()}

    def read(self) -> Frame:
        grabbed = self._device.grab()
        time_ms = now_ms()  # Before decoding, which takes milliseconds.
        image = self._device.retrieve()[1] if grabbed else None
        if image is None:
            raise UserError(f"The camera “{self.camera.name}” gave no frame.")
        frame = Frame(self._frames_read, time_ms, image)
        self._frames_read += 1
        return frame

    def reopen(self) -> None:
        """Find the camera again. Once plugged back in it may have another number, and a twin must not stand in."""
        self.close()
        of_same_model = self._of_same_model(list_webcams())
        if len(of_same_model) <= len(self._twins):
            raise UserError(f"The camera “{self.camera.name}” is not connected.")
        candidates = [index for index in of_same_model if index not in self._twins]
        if self.index not in candidates:
            self.index = candidates[0]
        self._open()

    def close(self) -> None:
        self._device.release()

    def _of_same_model(self, webcams: dict[int, str]) -> list[int]:
        return [index for index, model in webcams.items() if model == self.camera.name]

    def _open(self) -> None:
        self._device = cv2.VideoCapture(self.index, BACKEND)
        self._choose_mode()
        if not self._device.grab():
            self.close()
            raise UserError(f"The camera “{self.camera.name}” is in use by another program, or {WHY_REFUSED}.")

    def _choose_mode(self) -> None:
        """Ask for 720p at 30 Hz, uncompressed if the camera can do that. Over USB 2 most need MJPG for it."""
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
