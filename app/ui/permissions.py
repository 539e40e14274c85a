"""What macOS and Wayland let a program do."""

import ctypes
import sys

from PySide6.QtGui import QGuiApplication

from models.errors import UserError

CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"


def on_wayland() -> bool:
    """Whether this is Wayland, where a program can neither see the screen nor place a window over others."""
    return QGuiApplication.platformName().startswith("wayland")


def ask_for_camera() -> None:
    """Have macOS ask whether the camera may be used. OpenCV can do that only here, on the main thread."""
    if sys.platform == "darwin":
        import cv2

        cv2.VideoCapture(0, cv2.CAP_AVFOUNDATION).release()


def check_screenshots() -> None:
    """Raise `UserError` if screenshots are not allowed. macOS would give the bare wallpaper, and no error."""
    if on_wayland():
        raise UserError("Wayland lets no program see the screen, so a task on the desktop can keep nothing.")
    if sys.platform == "darwin":
        request_access = ctypes.CDLL(CORE_GRAPHICS).CGRequestScreenCaptureAccess
        request_access.restype = ctypes.c_bool
        if not request_access():
            raise UserError("Allow your terminal under Screen Recording in System Settings, then start again.")
