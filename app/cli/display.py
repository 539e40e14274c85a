"""Whether a window can open, found out without Qt, which aborts the process when it cannot."""

import ctypes
import os
import sys
from importlib.metadata import distribution

DISPLAY_VARIABLES = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
X11_PLUGIN = "PySide6/Qt/plugins/platforms/libqxcb.so"


def has_display() -> bool:
    """Whether there is somewhere to put a window. Only Linux is often without."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in DISPLAY_VARIABLES)


def window_problem() -> str | None:
    """Why no window can open on this display, if it is X11 and none can."""
    if not _uses_x11():
        return None
    try:
        ctypes.CDLL(str(distribution("PySide6-Essentials").locate_file(X11_PLUGIN)))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        library, _, _ = str(error).partition(":")
        return f"The window needs the system library {library}. The README says how to install it."
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    has_failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return f"The display {os.environ.get('DISPLAY', '')} does not answer." if has_failed else None


def _uses_x11() -> bool:
    if sys.platform != "linux" or os.environ.get("WAYLAND_DISPLAY"):
        return False
    return os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb"
