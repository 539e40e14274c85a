"""Starts ONNX Runtime, with its telemetry off."""

import ctypes
import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec

import numpy as np

from models.geometry import Array

# ONNX Runtime reads this once, on import. Without it, it stores a device identifier and sends usage data.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

LOG_FATAL_ONLY = 4
CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
CUDA_OPTIONS = {
    "use_tf32": "0",  # Rounding to ten bits would show as jitter.
    "cudnn_conv_algo_search": "HEURISTIC",  # The default pauses to try every algorithm for each batch size.
}


def open_session(file_content: bytes, may_use_gpu: bool = True) -> onnxruntime.InferenceSession:
    """Get an ONNX file ready to run."""
    onnxruntime.set_default_logger_severity(LOG_FATAL_ONLY)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # One pair is too little work to share out: more threads only spin.
    return onnxruntime.InferenceSession(file_content, options, _prepare_providers() if may_use_gpu else [CPU])


def network_inputs(patches: Array, head: Array) -> dict[str, Array]:
    """A batch, as the files that `gaze-train export` writes take it."""
    return {"patches": patches.astype(np.float32), "head": head.astype(np.float32)}


def _prepare_providers() -> list[str | tuple[str, dict[str, str]]]:
    """The execution providers in order of preference, with CUDA's libraries loaded if pip installed them."""
    if CUDA not in onnxruntime.get_available_providers() or not _has_nvidia_driver():
        return [CPU]
    if find_spec("nvidia") and find_spec("nvidia.cudnn"):
        # It prints each library that is missing, as some are where only torch is installed.
        with redirect_stdout(None):
            onnxruntime.preload_dlls()
    return [(CUDA, CUDA_OPTIONS), CPU]


def _has_nvidia_driver() -> bool:
    """Without one, CUDA's libraries cannot work, and loading them would only take 200 MB."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
