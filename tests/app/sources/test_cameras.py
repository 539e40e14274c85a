import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from app.sources import webcam
from app.sources.capture import Capture
from app.sources.frame import Frame
from models.errors import UserError


class Device:
    """A USB 2 webcam under Video4Linux, whose 720p is slow unless compressed."""

    def __init__(self, frames, uncompressed_hz=10):
        self.frames, self.uncompressed_hz, self.settings, self.released = frames, uncompressed_hz, {}, False

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        limited = setting == cv2.CAP_PROP_FPS and cv2.CAP_PROP_FOURCC not in self.settings
        return self.uncompressed_hz if limited else self.settings[setting]

    def grab(self):
        self.frames -= 1
        return self.frames >= 0

    def retrieve(self):
        return True, np.zeros((720, 1280, 3), np.uint8)

    def release(self):
        self.released = True


@pytest.fixture
def plug_in(monkeypatch):
    def plug(device):
        monkeypatch.setattr(webcam, "list_cameras", lambda: {2: "Desk camera"})
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
        return device

    return plug


@pytest.mark.parametrize(("uncompressed_hz", "format_asked"), [(10, webcam.MJPG), (30, None)])
def test_mjpg_is_asked_for_only_where_it_gives_more_frames(plug_in, uncompressed_hz, format_asked):
    device = plug_in(Device(1, uncompressed_hz))
    webcam.Webcam()
    assert device.settings.get(cv2.CAP_PROP_FOURCC) == format_asked
    assert device.settings[cv2.CAP_PROP_FRAME_HEIGHT] == 720


def test_a_busy_camera_and_a_wrong_number_are_told_apart(plug_in):
    device = plug_in(Device(0))
    with pytest.raises(UserError, match="“Desk camera” is in use"):
        webcam.Webcam(2)
    with pytest.raises(UserError, match=r"no camera 0, only 2 \(Desk camera\)"):
        webcam.Webcam(0)
    assert device.released


def test_a_slow_reader_gets_the_newest_frame_and_then_the_failure():
    class Burst:
        numbers, closed = iter(range(50)), threading.Event()

        def read(self):
            for number in self.numbers:
                return Frame(number, number, None)
            raise UserError("Unplugged.")

        def close(self):
            self.closed.set()

    with closing(Capture(Burst())) as capture:
        assert Burst.closed.wait(30)
        assert capture.newest(0).number == 49
        with pytest.raises(UserError, match="Unplugged"):
            capture.newest(0)
