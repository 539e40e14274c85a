"""What goes into the bundle and what is left out."""

import sys
import sysconfig
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path, PurePath
from typing import NamedTuple

from PyInstaller.utils.hooks import collect_dynamic_libs

from layout import PACKAGES, ROOT


class Entry(NamedTuple):
    """A file or module as PyInstaller lists it."""

    name: str
    """Its path within the bundle, or a module's dotted name."""
    source: str
    """The file that it is made from. For a symbolic link, it is the link's target."""
    kind: str
    """Such as EXTENSION for a compiled module, BINARY for any other library, DATA or SYMLINK."""


HIDDEN_MODULES = ["mediapipe.tasks.c", "PySide6.QtOpenGL"]
"""Those of other packages that no import statement names."""

CPP_RUNTIME = ["msvcp140*.dll", "vcruntime140*.dll", "concrt140.dll"]

UNUSED_MODULES = [
    "training",
    "matplotlib",  # This and the next are never loaded: see models/mediapipe_tasks.py.
    "mediapipe.tasks.python.audio",
    "markdown_it",
    "onnx.reference",
    "onnxruntime.transformers",
    "PIL.ImageTk",
    "PySide6.QtDBus",
    "PySide6.QtNetwork",
    "PySide6.QtTest",
    "PySide6.QtUiTools",
    "pygments",
    "scipy._external.array_api_compat.torch",  # On Windows PyInstaller would import it, and torch with it.
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.io",
    "scipy.signal",
    "scipy.stats",
    "tzdata",
    # Parts of Python itself.
    "_hashlib",  # It would bring all of OpenSSL, and Python has hashes of its own.
    "_uuid",
    "curses",
    "pydoc_data",
    "readline",
    "sqlite3",
    "ssl",
    "tkinter",
]

UNUSED_FILES = [
    "onnxruntime/capi/*onnxruntime_providers_*",  # CUDA and TensorRT, which would need gigabytes more.
    "onnxruntime/capi/libonnxruntime.*",  # This and the next are for C programs: the Python module has its own copy.
    "onnxruntime/capi/onnxruntime.dll",
    "cv2/opencv_videoio_ffmpeg*.dll",  # PyAV reads the videos.
    "av.libs/libXau-*",  # Only PyAV's libxcb links to it, and slimming.py replaces that.
    "_sounddevice_data/*-asio.dll",
    "_sounddevice_data/*.dylib",
    "_sounddevice_data/*32bit*",
    "_sounddevice_data/*arm64*",
    "PySide6/opengl32sw.dll",
    "PySide6/*translations/*",
    "pyqtgraph/colors/maps/*",
    "*.dist-info/*",
    "*.pyi",
]

QT_PLUGINS = "PySide6/*plugins/*"
USED_QT_PLUGINS = [
    "platforms/*qcocoa.*",
    "platforms/*qoffscreen.*",
    "platforms/*qwayland.*",
    "platforms/*qwindows.*",
    "platforms/*qxcb.*",
    "platforminputcontexts/*compose*",  # This and the next type accents and other scripts on Linux.
    "platforminputcontexts/*ibus*",
    "platformthemes/*xdgdesktopportal*",  # The desktop's own file dialogs and dark mode.
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
    "iconengines/*",
    "imageformats/*qjpeg.*",
    "imageformats/*qsvg.*",
]


def is_used(name: str) -> bool:
    """Whether the app ever needs the file with this path in the bundle."""
    path = PurePath(name).as_posix()
    if fnmatch(path, QT_PLUGINS):
        return any(fnmatch(path, f"*/{plugin}") for plugin in USED_QT_PLUGINS)
    return not any(fnmatch(path, pattern) for pattern in UNUSED_FILES)


def hidden_libraries() -> list[tuple[str, str]]:
    """MediaPipe's compiled part, which it loads by path, and the C++ runtime, which a fresh Windows lacks.

    Each comes with its folder in the bundle. The runtime is Qt's copy, put where every library finds it.
    """
    runtime = collect_dynamic_libs("shiboken6", destdir=".", search_patterns=CPP_RUNTIME)
    return [*collect_dynamic_libs("mediapipe"), *runtime]


def modules_kept_as_text() -> dict[str, str]:
    """On Linux one module lists the folders that Python was installed in. As a text file it can be cleaned of them."""
    if sys.platform != "linux":
        return {}
    return {sysconfig._get_sysconfigdata_name(): "py"}  # type: ignore[attr-defined]


def own_modules() -> Iterator[str]:
    """Every module of the app, since some are imported by a name that is only put together as it runs."""
    for path in _own_files():
        if path.suffix == ".py":
            yield ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def own_data() -> Iterator[Entry]:
    """The models, templates and other files that lie beside the app's modules."""
    for path in _own_files():
        if path.suffix != ".py":
            yield Entry(str(path), str(ROOT / path), "DATA")


def _own_files() -> Iterator[Path]:
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*")):
            is_litter = path.name.startswith(".") or path.parent.name == "__pycache__"
            if path.is_file() and not is_litter:
                yield path.relative_to(ROOT)
