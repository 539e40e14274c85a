import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
import shiboken6

import app

RUNTIME_FOLDER = Path(shiboken6.__file__).parent
PRINT_RUNTIME_IN_USE = """
import _winapi, ctypes, sys
import app, models.onnx_session
assert "shiboken6" not in sys.modules
find_loaded = ctypes.windll.kernel32.GetModuleHandleW
find_loaded.restype = ctypes.c_void_p
print(ascii(_winapi.GetModuleFileName(find_loaded("msvcp140.dll")).lower()))
"""


def test_on_windows_libraries_are_offered_qts_copy_of_the_runtime(monkeypatch):
    offered = []
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "add_dll_directory", offered.append, raising=False)
        importlib.reload(app)
    assert offered == [str(RUNTIME_FOLDER)]


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has this runtime")
def test_onnx_runtime_loads_that_copy_in_a_program_without_qt():
    printed = subprocess.check_output([sys.executable, "-c", PRINT_RUNTIME_IN_USE], text=True)
    assert printed.strip() == ascii(str(RUNTIME_FOLDER / "msvcp140.dll").lower())
