"""Frames from a video file."""

from pathlib import Path

import cv2

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo, Frame
from app.sources.source import Source
from models.errors import UserError


class Video(Source):
    """A video's frames, turned upright, at their own times."""

    camera = CameraInfo(clock="video")

    def __init__(self, name: str) -> None:
        path = Path(name)
        self._video = cv2.VideoCapture(str(path.resolve()))
        self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not self._video.grab():
            raise UserError(f"The file {path} is damaged or is not a video.")
        rate_hz = self._video.get(cv2.CAP_PROP_FPS)
        self._interval_ms = 1000 / rate_hz if rate_hz > 0 else NOMINAL_INTERVAL_MS
        stated_length = int(self._video.get(cv2.CAP_PROP_FRAME_COUNT))
        self.length = stated_length if stated_length > 0 else None
        self._frames_read = 0

    @classmethod
    def accepts(cls, name: str) -> bool:
        path = Path(name)
        return path.exists() and not path.is_dir()

    def read(self) -> Frame | None:
        number = self._frames_read
        # The first frame was grabbed on opening, to see that there is one.
        if number > 0 and not self._video.grab():
            return None
        _, image = self._video.retrieve()
        if image is None:
            return None
        self._frames_read += 1
        time_ms = self._video.get(cv2.CAP_PROP_POS_MSEC)
        if time_ms <= 0:  # A bare stream, such as a Raspberry Pi's .h264, has a rate and no timestamps.
            time_ms = number * self._interval_ms
        return Frame(number, time_ms, image)

    def close(self) -> None:
        self._video.release()
