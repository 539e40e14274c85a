"""Which system the tests run on, and what they must do differently there."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys

import pytest


def _name_system():
    if sys.platform == "win32":
        return "Windows"
    if sys.platform == "darwin":
        return "macOS"
    return "Wayland" if os.environ.get("QT_QPA_PLATFORM") == "wayland" else "X11"


SYSTEM = _name_system()
QT_PLATFORM = {"Windows": "windows", "macOS": "cocoa", "Wayland": "wayland", "X11": "xcb"}[SYSTEM]


def not_on(*systems, reason):
    """The mark of a test that cannot apply on some systems."""
    return pytest.mark.skipif(SYSTEM in systems, reason=reason)


def needs(program):
    """The mark of a test that runs a program which `./run test` installs only on Debian and Ubuntu."""
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


needs_xvfb = not_on("Windows", "macOS", "Wayland", reason="Only Xvfb gives a test a pointer and monitors of its own")
needs_screenshots = not_on("Wayland", reason="Wayland lets no program see the screen")
needs_links = not_on("Windows", reason="Making a symbolic link takes a privilege on Windows")
needs_unix_signals = not_on("Windows", reason="Windows cannot send these signals")


def start_interruptible(words, **options):
    """Start a program that `interrupt` can reach without reaching the tests too."""
    if SYSTEM == "Windows":
        if hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"):
            pytest.skip("Under Wine, Ctrl+Break ends a program before it can hear of it")
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(words, **options)


def interrupt(process):
    """Press Ctrl+C. Windows can send only Ctrl+Break to one program, and the app takes that in the same way."""
    process.send_signal(signal.CTRL_BREAK_EVENT if SYSTEM == "Windows" else signal.SIGINT)
