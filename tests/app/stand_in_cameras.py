"""Each system's webcams, behaving as OpenCV 5.1's source for that backend does. Time passes only while they wait."""

import math
import sys
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import numpy as np

from app.sources import backends, webcam, webcam_list

SHAPE = 72, 128, 3
DECODING_MS = 5
UNDECIDED, RESTRICTED, DENIED, AUTHORIZED = range(4)


@dataclass(eq=False)
class Camera:
    """A USB 2 webcam, whose 720p is slow unless compressed."""

    model: str = "Desk camera"
    port: str = "1-1"
    uncompressed_hz: int = 10
    is_busy: bool = False
    silent_ms: tuple[float, float] = 0, 0
    """It sends nothing between these two times."""
    is_phone: bool = False
    is_desk_view: bool = False
    is_suspended: bool = False
    arrivals_ms: list[float] = field(default_factory=list)
    """When each frame that was handed over had reached the computer."""


class Device:
    """What the three kinds of `cv2.VideoCapture` share. One that did not open refuses everything at once."""

    timeout_ms = 1000

    def __init__(self, system, camera):
        self.system = system
        self.camera = camera
        self.is_open = camera is not None and not camera.is_busy
        self.settings = {}

    @property
    def rate_hz(self):
        is_compressed = self.settings.get(cv2.CAP_PROP_FOURCC) == webcam.MJPG
        return 30 if is_compressed else self.camera.uncompressed_hz

    @property
    def is_connected(self):
        return self.is_open and self.camera in self.system.cameras

    def set(self, setting, value):
        self.settings[setting] = value

    def get(self, setting):
        if not self.is_open:
            return -1
        return self.rate_hz if setting == cv2.CAP_PROP_FPS else self.settings[setting]

    def release(self):
        self.is_open = False

    def wait_for_frame(self):
        start_ms, end_ms = self.camera.silent_ms
        due_ms = self.system.now_ms + 1000 / self.rate_hz
        if start_ms <= due_ms < end_ms:
            due_ms = end_ms
        if not self.is_connected or due_ms > self.system.now_ms + self.timeout_ms:
            self.system.now_ms += self.timeout_ms
            return False
        self.system.now_ms = due_ms
        self.camera.arrivals_ms.append(due_ms)
        return True

    def picture(self):
        return np.random.default_rng(len(self.camera.arrivals_ms)).integers(0, 256, SHAPE, np.uint8)


class VideoForLinuxDevice(Device):
    """cap_v4l.cpp: `grab` waits for up to ten seconds, and `retrieve` decodes."""

    timeout_ms = 10_000

    def grab(self):
        return self.is_connected and self.wait_for_frame()

    def retrieve(self):
        self.system.now_ms += DECODING_MS
        return True, self.picture()


class DirectShowDevice(Device):
    """cap_dshow.cpp: `grab` only asks whether the camera is gone. `retrieve` makes an image, and waits to fill it."""

    def set(self, setting, value):
        if setting == cv2.CAP_PROP_FPS:  # The camera is set up afresh, with its size but without its format.
            self.settings.pop(cv2.CAP_PROP_FOURCC, None)
        super().set(setting, value)

    def get(self, setting):
        return self.settings[setting] if self.is_open else -1

    def grab(self):
        return self.is_connected

    def retrieve(self):
        if self.wait_for_frame():
            return True, self.picture()
        return False, np.zeros(SHAPE, np.uint8)


class AVFoundationDevice(Device):
    """cap_avfoundation_mac.mm: it opens only once permitted, and `grab` waits a second, even if the camera is gone."""

    rate_hz = 30

    def __init__(self, system, camera):
        super().__init__(system, camera if system.permission == AUTHORIZED else None)

    def grab(self):
        return self.is_open and self.wait_for_frame()

    def retrieve(self):
        return True, self.picture()


class System:
    """A computer with some `cameras` plugged in. It takes the place of this one until the test ends."""

    def __init__(self, monkeypatch, folder, cameras):
        self.cameras = list(cameras) or [Camera()]
        self.folder = folder
        self.now_ms = 0.0
        self.opened = []
        monkeypatch.setattr(backends, "CURRENT", self.backend)
        monkeypatch.setattr(cv2, "VideoCapture", self._open)
        monkeypatch.setattr(webcam, "now_ms", lambda: self.now_ms)
        monkeypatch.setattr(webcam_list, "enumerate_cameras", self._enumerate)

    def numbered(self):
        return dict(enumerate(self.cameras))

    def _open(self, index, api):
        assert api == self.api
        self.opened.append(self.device(self, self.numbered().get(index)))
        return self.opened[-1]

    def _enumerate(self, api):
        assert api == self.api
        return [
            SimpleNamespace(index=index, name=camera.model, path=self.path_of(index, camera))
            for index, camera in self.numbered().items()
        ]


class Linux(System):
    backend = backends.VIDEO_FOR_LINUX
    api = cv2.CAP_V4L2
    device = VideoForLinuxDevice

    def __init__(self, monkeypatch, folder, cameras):
        super().__init__(monkeypatch, folder, cameras)
        monkeypatch.setattr(webcam_list, "LINUX_DEVICES", str(folder / "video4linux"))

    def numbered(self):
        """Each camera's odd number goes to its metadata."""
        return {2 * index: camera for index, camera in enumerate(self.cameras)}

    def path_of(self, index, camera):
        link = self.folder / f"video4linux/video{index}/device"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(self.folder / "usb" / camera.port)
        return f"/dev/video{index}"


class Windows(System):
    backend = backends.DIRECT_SHOW
    api = cv2.CAP_DSHOW
    device = DirectShowDevice

    def path_of(self, index, camera):
        return rf"\\?\usb#vid_046d&pid_0825&mi_00#{camera.port}#{{65e8773d}}\global"


class Mac(System):
    """It is also AVFoundation's class `AVCaptureDevice`, under the names that PyObjC gives its methods."""

    backend = backends.AV_FOUNDATION
    api = cv2.CAP_AVFOUNDATION
    device = AVFoundationDevice

    def __init__(self, monkeypatch, folder, cameras):
        super().__init__(monkeypatch, folder, cameras)
        self.permission = AUTHORIZED
        self.on_question = lambda: None
        self.waiting_for_answer = []
        self.has_center_stage = True
        self._user_controls_center_stage = True
        framework = SimpleNamespace(
            AVCaptureDevice=self,
            AVMediaTypeVideo="vide",
            AVMediaTypeMuxed="muxx",
            AVAuthorizationStatusNotDetermined=UNDECIDED,
            AVAuthorizationStatusAuthorized=AUTHORIZED,
            AVCaptureCenterStageControlModeApp=1,
            AVCaptureDeviceTypeDeskViewCamera="desk view",
        )
        monkeypatch.setitem(sys.modules, "AVFoundation", framework)

    def numbered(self):
        return dict(enumerate(sorted(self.cameras, key=lambda camera: camera.port)))

    def answer(self, is_granted):
        self.permission = AUTHORIZED if is_granted else DENIED
        while self.waiting_for_answer:
            self.waiting_for_answer.pop()(is_granted)

    def authorizationStatusForMediaType_(self, medium):
        return self.permission

    def requestAccessForMediaType_completionHandler_(self, medium, handler):
        self.waiting_for_answer.append(handler)
        self.on_question()

    def devicesWithMediaType_(self, medium):
        return [self._describe(camera) for camera in self.cameras] if medium == "vide" else []

    def setCenterStageControlMode_(self, mode):
        self._user_controls_center_stage = mode == 0

    def setCenterStageEnabled_(self, is_enabled):
        assert not self._user_controls_center_stage, "macOS throws an exception"
        self.has_center_stage = is_enabled

    def _describe(self, camera):
        return SimpleNamespace(
            localizedName=lambda: camera.model,
            uniqueID=lambda: camera.port,
            deviceType=lambda: "desk view" if camera.is_desk_view else "wide angle",
            isContinuityCamera=lambda: camera.is_phone,
            isSuspended=lambda: camera.is_suspended,
        )


FOR_EVER = 0, math.inf
