"""Where a network can run. Importing this loads nothing slow."""

import ctypes
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

Device = Literal["auto", "cpu", "gpu"]
"""With "auto" it is the GPU if CUDA can run the network, and otherwise the processor."""


def has_gpu() -> bool:
    """Whether there is an NVIDIA driver, and an ONNX Runtime that is built for it. CUDA itself may still be missing."""
    return _has_cuda_provider() and _has_nvidia_driver()


def _has_cuda_provider() -> bool:
    runtime = find_spec("onnxruntime")
    if runtime is None or runtime.origin is None:
        return False
    return any(Path(runtime.origin).parent.glob("capi/*onnxruntime_providers_cuda.*"))


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
