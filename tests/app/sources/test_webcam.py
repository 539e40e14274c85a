from contextlib import closing

import cv2
import numpy as np
import pytest

from app.sources import webcam
from app.sources.webcam import Webcam
from models.errors import UserError


class Device:
    """A USB 2 webcam under Video4Linux, whose 720p is slow unless compressed."""

    def __init__(self, frames, uncompressed_hz=10):
        self.frames = frames
        self.uncompressed_hz = uncompressed_hz
        self.settings = {}
        self.released = False

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        is_limited = setting == cv2.CAP_PROP_FPS and cv2.CAP_PROP_FOURCC not in self.settings
        return self.uncompressed_hz if is_limited else self.settings[setting]

    def grab(self):
        self.frames -= 1
        return self.frames >= 0

    def retrieve(self):
        return True, np.zeros((720, 1280, 3), np.uint8)

    def release(self):
        self.released = True


@pytest.fixture
def plug_in(monkeypatch):
    """Makes the system list these `webcams`, and open `device` for any of them."""

    def plug(device, webcams=None):
        monkeypatch.setattr(webcam, "list_webcams", lambda: webcams or {2: "Desk camera"})
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
        return device

    return plug


@pytest.mark.parametrize(("uncompressed_hz", "format_asked"), [(10, webcam.MJPG), (30, None)])
def test_mjpg_is_asked_for_only_where_it_gives_more_frames(plug_in, uncompressed_hz, format_asked):
    device = plug_in(Device(1, uncompressed_hz))
    Webcam()
    assert device.settings.get(cv2.CAP_PROP_FOURCC) == format_asked
    assert device.settings[cv2.CAP_PROP_FRAME_HEIGHT] == 720


def test_a_busy_camera_and_a_wrong_number_are_told_apart(plug_in):
    device = plug_in(Device(0))
    with pytest.raises(UserError, match="“Desk camera” is in use"):
        Webcam("2")
    with pytest.raises(UserError, match=r"no camera 0, only 2 \(Desk camera\)"):
        Webcam("0")
    assert device.released


def test_a_camera_plugged_in_again_is_found_under_its_new_number(plug_in):
    plug_in(Device(2))
    with closing(Webcam()) as camera:
        assert camera.read().number == 0
        with pytest.raises(UserError, match="gave no frame"):
            camera.read()
        plug_in(Device(9), {0: "Another camera"})
        with pytest.raises(UserError, match="not connected"):
            camera.reopen()
        plug_in(Device(9), {0: "Another camera", 4: "Desk camera"})
        camera.reopen()
        assert camera.index == 4
        assert camera.read().number == 1


def test_a_twin_does_not_stand_in_for_a_camera_that_is_gone(plug_in):
    plug_in(Device(9), {0: "Twin", 2: "Twin"})
    camera = Webcam("2")
    plug_in(Device(9), {0: "Twin"})
    with pytest.raises(UserError, match="not connected"):
        camera.reopen()
