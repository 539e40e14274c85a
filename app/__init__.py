"""The product: capture, tracking, recording, analysis, the command line and the window.

Each folder is one job, and uses only those below it in the order that docs/architecture.md gives.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def _offer_cpp_runtime() -> None:
    """Let every library find the Visual C++ runtime that comes with Qt for Python.

    ONNX Runtime and LSL need its MSVCP140.dll and MSVCP140_1.dll, which neither they nor a fresh Windows have.
    """
    if sys.platform == "win32":
        package = find_spec("shiboken6")
        if package and package.origin:
            os.add_dll_directory(str(Path(package.origin).parent))


_offer_cpp_runtime()
