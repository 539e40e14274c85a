"""What macOS and Wayland let a program do."""

import ctypes
import sys

from PySide6.QtGui import QGuiApplication

from app.sources import backends, mac_cameras
from app.sources.mac_cameras import permitted_program
from models.errors import UserError

CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"


def on_wayland() -> bool:
    """Whether this is Wayland, where a program can neither see the screen nor place a window over others."""
    return QGuiApplication.platformName().startswith("wayland")


def must_ask_for_camera() -> bool:
    """Whether this is a Mac that has yet to ask the user if its cameras may be used."""
    return backends.CURRENT is backends.AV_FOUNDATION and mac_cameras.is_permission_undecided()


def check_screenshots() -> None:
    """Raise `UserError` if screenshots are not allowed. macOS would give the bare wallpaper, and no error."""
    if on_wayland():
        raise UserError("Wayland lets no program see the screen, so a task on the desktop can keep nothing.")
    if sys.platform == "darwin":
        request_access = ctypes.CDLL(CORE_GRAPHICS).CGRequestScreenCaptureAccess
        request_access.restype = ctypes.c_bool
        if not request_access():
            raise UserError(f"Allow {permitted_program()} under Screen Recording in System Settings, then start again.")
