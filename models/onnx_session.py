"""Starts ONNX Runtime, with its telemetry off."""

import os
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


def open_session(file_content: bytes, on_gpu: bool = False) -> onnxruntime.InferenceSession:
    """Get an ONNX file ready to run. Where CUDA cannot start, the session silently takes the processor."""
    onnxruntime.set_default_logger_severity(LOG_FATAL_ONLY)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # One pair is too little work to share out: more threads only spin.
    if not on_gpu:
        return onnxruntime.InferenceSession(file_content, options, [CPU])
    # Both steps print what is missing, and the caller says that in its own words.
    with redirect_stdout(None):
        if find_spec("nvidia") and find_spec("nvidia.cudnn"):
            onnxruntime.preload_dlls()
        return onnxruntime.InferenceSession(file_content, options, [(CUDA, CUDA_OPTIONS), CPU])


def network_inputs(patches: Array, head: Array) -> dict[str, Array]:
    """A batch, as the files that `gaze-train export` writes take it."""
    return {"patches": patches.astype(np.float32), "head": head.astype(np.float32)}
