"""Whether a window can open, found out without Qt, which aborts the process when it cannot."""

import ctypes
import os
import sys
from importlib.metadata import distribution


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def window_problem() -> str | None:
    """Why no window can open on this display, if it is X11 and none can."""
    if (
        sys.platform != "linux"
        or os.environ.get("WAYLAND_DISPLAY")
        or os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb"
    ):
        return None
    try:
        ctypes.CDLL(str(distribution("PySide6-Essentials").locate_file("PySide6/Qt/plugins/platforms/libqxcb.so")))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        return f"The window needs the system library {str(error).split(':')[0]}, which the README's ./run installs."
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return f"The display {os.environ.get('DISPLAY', '')} does not answer." if failed else None
