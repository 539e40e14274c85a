"""Which webcams are connected, and which of them a name means."""

import os
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from app.sources import backends, mac_cameras
from app.sources.names import FIRST_WEBCAM
from models.errors import UserError

LINUX_DEVICES = "/sys/class/video4linux"


class ListedWebcam(NamedTuple):
    """A webcam that is connected now."""

    number: int
    """OpenCV's index for it, which changes as cameras come and go."""
    model: str
    place: str
    """What tells it from another of its model, such as its USB port. It outlasts a restart."""
    is_last_resort: bool = False

    @property
    def name(self) -> str:
        """A name that means this camera whatever its number."""
        return _name_of_model(self.model) + self.place


def list_webcams() -> list[ListedWebcam]:
    """Every webcam that is connected, in the order of their numbers."""
    if backends.CURRENT is backends.AV_FOUNDATION:
        return [
            ListedWebcam(index, device.localizedName(), device.uniqueID(), mac_cameras.is_last_resort(device))
            for index, device in enumerate(mac_cameras.list_devices())
        ]
    cameras = enumerate_cameras(getattr(cv2, backends.CURRENT.opencv_constant))
    webcams: list[ListedWebcam] = []
    for camera in sorted(cameras, key=lambda camera: camera.index):
        webcam = ListedWebcam(camera.index, camera.name, _place_of(camera.index, camera.path))
        while any(webcam.name == earlier.name for earlier in webcams):  # One device can be several cameras.
            webcam = webcam._replace(place=f"{webcam.place}+")
        webcams.append(webcam)
    return webcams


def find_webcam(name: str, webcams: list[ListedWebcam]) -> ListedWebcam:
    """The webcam that a number or a `ListedWebcam.name` means. Raises `UserError` if there is none.

    If a named camera is gone, it is another of that model, or else the first that is likely to face the user.
    """
    if not webcams:
        raise UserError("No camera was found, so connect a webcam or try the demo.")
    if name.isdecimal():
        return _find_by_number(int(name), webcams)
    named = [webcam for webcam in webcams if webcam.name == name]
    of_same_model = [webcam for webcam in webcams if name.startswith(_name_of_model(webcam.model))]
    likely = [webcam for webcam in webcams if not webcam.is_last_resort]
    return (named or of_same_model or likely or webcams)[0]


def describe_webcams(webcams: list[ListedWebcam]) -> str:
    """Their numbers and models, for a sentence."""
    return ", ".join(f"{webcam.number} ({webcam.model})" for webcam in webcams)


def _find_by_number(index: int, webcams: list[ListedWebcam]) -> ListedWebcam:
    for webcam in webcams:
        if webcam.number == index:
            return webcam
    raise UserError(f"There is no camera {index}, only {describe_webcams(webcams)}.")


def _name_of_model(model: str) -> str:
    return f"{FIRST_WEBCAM}{model}@"


def _place_of(index: int, path: str | None) -> str:
    """Windows' path names the port. Linux's is only /dev/video and the number, but its driver links to the port."""
    if backends.CURRENT is backends.VIDEO_FOR_LINUX:
        return os.path.realpath(f"{LINUX_DEVICES}/video{index}/device")
    return path or ""
