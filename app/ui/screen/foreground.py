"""What it takes on each system for a window to cover a monitor and to get the keyboard."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget


def cover_monitor(window: QWidget) -> None:
    """Show a frameless window that stays on top, and that has been given a monitor's geometry, over all of it.

    On a Mac, full screen is a Space of its own, which stays behind black when its window is hidden. So there it is
    shown as it is, and the Dock and the menu bar, which would lie over it, are hidden until `uncover_monitor`.
    """
    if _window_system() == "cocoa":
        app_kit = import_module("AppKit")
        hidden = app_kit.NSApplicationPresentationHideDock | app_kit.NSApplicationPresentationHideMenuBar
        app_kit.NSApplication.sharedApplication().setPresentationOptions_(hidden)
        window.show()
    else:
        window.showFullScreen()


def uncover_monitor() -> None:
    """Bring back whatever `cover_monitor` hid."""
    if _window_system() == "cocoa":
        app_kit = import_module("AppKit")
        app_kit.NSApplication.sharedApplication().setPresentationOptions_(app_kit.NSApplicationPresentationDefault)


def take_keyboard(window: QWidget) -> None:
    """Bring a window to the front and have keys go to it, even if another program is in use."""
    with _sharing_input_with_front_window():
        window.raise_()  # On a Mac, this is what makes our program the active one.
        window.activateWindow()


@contextmanager
def _sharing_input_with_front_window() -> Iterator[None]:
    """Windows lets only the thread that has the keyboard pass it on, so for this block ours is joined to that one."""
    if sys.platform != "win32":
        yield
        return
    user32 = ctypes.WinDLL("user32")
    user32.GetForegroundWindow.restype = ctypes.c_void_p
    front_window = ctypes.c_void_p(user32.GetForegroundWindow())
    front_thread = user32.GetWindowThreadProcessId(front_window, None)
    own_thread = ctypes.WinDLL("kernel32").GetCurrentThreadId()
    # Joined to a program that hangs, ours would hang too.
    may_join = front_thread != own_thread and not user32.IsHungAppWindow(front_window)
    is_joined = may_join and user32.AttachThreadInput(front_thread, own_thread, True)
    try:
        yield
    finally:
        if is_joined:
            user32.AttachThreadInput(front_thread, own_thread, False)


def _window_system() -> str:
    return QGuiApplication.platformName()
