"""What OpenCV leaves undone on a Mac: waiting for permission, telling cameras apart, and stopping Center Stage."""

import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

from models.errors import UserError

ANSWER_WAIT_S = 60
QUESTION = "macOS is asking whether the camera may be used"


def is_permission_undecided() -> bool:
    """Whether the user has yet to be asked. Until they answer, OpenCV fails as if the camera were busy."""
    return _permission() == _framework().AVAuthorizationStatusNotDetermined


def ask_permission(on_answer: Callable[[], None]) -> None:
    """Have macOS ask, and return at once. `on_answer` is called on another thread, whatever the answer."""
    framework = _framework()
    framework.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
        framework.AVMediaTypeVideo, lambda is_granted: on_answer()
    )


def require_permission() -> None:
    """Raise `UserError` unless cameras may be used. If the user has yet to be asked, wait for their answer."""
    if is_permission_undecided():
        answered = threading.Event()
        ask_permission(answered.set)
        if not answered.wait(ANSWER_WAIT_S):
            raise UserError(f"{QUESTION}, so answer it and try again.")
    if _permission() != _framework().AVAuthorizationStatusAuthorized:
        program = permitted_program()
        raise UserError(f"Allow {program} to use the camera, in System Settings under Privacy & Security, Camera.")


def permitted_program() -> str:
    """What System Settings lists in its permissions. A program that is run from source has those of its terminal."""
    return "Gaze Tracker" if getattr(sys, "frozen", False) else "your terminal"


def list_devices() -> list[Any]:
    """Each camera's `AVCaptureDevice`, at the index under which OpenCV opens it.

    This is the list that OpenCV makes. cv2-enumerate-cameras asks for fewer kinds of device, so its indices can differ.
    """
    framework = _framework()
    media = framework.AVMediaTypeVideo, framework.AVMediaTypeMuxed
    devices = [device for medium in media for device in framework.AVCaptureDevice.devicesWithMediaType_(medium)]
    return sorted(devices, key=lambda device: device.uniqueID())


def is_last_resort(device: Any) -> bool:
    """Whether it is unlikely to face the user: a nearby iPhone, a view of the desk, or a camera under a closed lid."""
    is_desk_view = device.deviceType() == _framework().AVCaptureDeviceTypeDeskViewCamera
    return bool(device.isContinuityCamera() or is_desk_view or device.isSuspended())


def stop_center_stage() -> None:
    """Keep it off for this program. It pans and zooms the picture, which tracking would take for a moving head."""
    framework = _framework()
    framework.AVCaptureDevice.setCenterStageControlMode_(framework.AVCaptureCenterStageControlModeApp)
    framework.AVCaptureDevice.setCenterStageEnabled_(False)


def _permission() -> int:
    framework = _framework()
    return framework.AVCaptureDevice.authorizationStatusForMediaType_(framework.AVMediaTypeVideo)


def _framework() -> Any:
    """PyObjC's AVFoundation, which only a Mac has."""
    return import_module("AVFoundation")
