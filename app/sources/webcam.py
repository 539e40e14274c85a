"""Real cameras."""

import cv2

from app.sources import backends, mac_cameras
from app.sources.clock import now_ms
from app.sources.frame import CameraInfo, Frame
from app.sources.names import FIRST_WEBCAM
from app.sources.source import LiveSource
from app.sources.webcam_list import ListedWebcam, find_webcam, list_webcams
from models.errors import UserError

MODE = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720, cv2.CAP_PROP_FPS: 30}
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class Webcam(LiveSource):
    """A camera that the system knows. It is opened by its number, or by its name in `list_devices`."""

    def __init__(self, name: str = FIRST_WEBCAM) -> None:
        webcams = list_webcams()
        chosen = find_webcam(name, webcams)
        self.camera = CameraInfo(chosen.model)
        self._backend = backends.CURRENT
        self._other_cameras = {webcam.name for webcam in webcams} - {chosen.name}
        self._frames_read = 0
        if self._backend is backends.AV_FOUNDATION:
            mac_cameras.require_permission()
            mac_cameras.stop_center_stage()
        self._open(chosen)

    @classmethod
    def accepts(cls, name: str) -> bool:
        return name.isdecimal() or name.startswith(FIRST_WEBCAM)

    @classmethod
    def list_devices(cls) -> dict[str, str]:
        return {webcam.name: webcam.model for webcam in list_webcams()}

    def read(self) -> Frame:
        is_grabbed = self._device.grab()
        grabbed_ms = now_ms()  # Before decoding, which takes milliseconds.
        is_filled, image = self._device.retrieve() if is_grabbed else (False, None)
        if not is_filled or image is None:  # When DirectShow gives up waiting, it still hands over an image.
            raise UserError(f"The camera “{self.camera.name}” gave no frame.")
        arrived_ms = grabbed_ms if self._backend.grab_waits else now_ms()
        frame = Frame(self._frames_read, arrived_ms, image)
        self._frames_read += 1
        return frame

    def reopen(self) -> None:
        """Find the camera again. It may be back under another number or in another port. No twin may stand in."""
        self.close()
        candidates = [
            webcam
            for webcam in list_webcams()
            if webcam.model == self.camera.name and webcam.name not in self._other_cameras
        ]
        if not candidates:
            raise UserError(f"The camera “{self.camera.name}” is not connected.")
        self._open(find_webcam(self.name, candidates))

    def close(self) -> None:
        self._device.release()

    def _open(self, webcam: ListedWebcam) -> None:
        self.name = webcam.name
        self._device = cv2.VideoCapture(webcam.number, getattr(cv2, self._backend.opencv_constant))
        self._choose_mode()
        if not any(self._skip_frame() for _ in range(self._backend.first_frame_tries)):
            self.close()
            why_refused = self._backend.why_refused
            raise UserError(f"The camera “{webcam.model}” is in use by another program, or {why_refused}.")

    def _skip_frame(self) -> bool:
        """Wait for a frame, and say whether one came. It is not decoded, since a camera's first are often damaged."""
        if self._backend.grab_waits:
            return self._device.grab()
        return self._device.grab() and self._device.retrieve()[0]

    def _choose_mode(self) -> None:
        """Ask for 720p at 30 Hz, uncompressed if the camera can do that. Over USB 2 most need MJPG for it."""
        self._ask_for_mode()
        falls_short = any(round(self._device.get(setting)) < value for setting, value in MODE.items())
        if self._backend is backends.DIRECT_SHOW:
            # DirectShow reports the rate asked for, not the one it gives, and forgets the format when the rate is set.
            self._device.set(cv2.CAP_PROP_FOURCC, MJPG)
        elif self._backend is backends.VIDEO_FOR_LINUX and falls_short:
            self._device.set(cv2.CAP_PROP_FOURCC, MJPG)
            self._ask_for_mode()

    def _ask_for_mode(self) -> None:
        for setting, value in MODE.items():
            self._device.set(setting, value)
