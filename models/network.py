"""ARE-Net in ONNX Runtime."""

import hashlib
import os
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

import assets
from models.errors import UserError
from models.geometry import Array, Image
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH

# ONNX Runtime reads this once, on import. Without it, it stores a device identifier and sends usage data.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

SHIPPED_WEIGHTS = assets.FOLDER / "arenet.onnx"
CUDA, PROCESSOR = "CUDAExecutionProvider", "CPUExecutionProvider"
CUDA_OPTIONS = {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"}
"""By default it rounds to ten bits, which shows as jitter, and pauses to try every algorithm for each batch size."""
FATAL_ONLY = 4
MAX_BYTES = 1 << 30


class EyeEstimates(NamedTuple):
    """Each field starts (batch, 2): the left eye, then the right."""

    gaze: Array
    reliability: Array
    doubt_deg: Array
    opening_mm: Array
    features: Array


class GazeNetwork:
    def __init__(self, path: Path = SHIPPED_WEIGHTS) -> None:
        onnxruntime.set_default_logger_severity(FATAL_ONLY)
        options = onnxruntime.SessionOptions()
        # One pair is too little work to share out: more threads only spin.
        options.intra_op_num_threads = 1
        has_cuda = CUDA in onnxruntime.get_available_providers()
        providers = [*[(CUDA, CUDA_OPTIONS)] * has_cuda, PROCESSOR]
        if has_cuda and find_spec("nvidia") and find_spec("nvidia.cudnn"):
            onnxruntime.preload_dlls()
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise UserError(f"The network {path} is larger than the limit of 1 GiB.")
        try:
            weights = path.read_bytes()
            self._session = onnxruntime.InferenceSession(weights, options, providers)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise UserError(f"The network {path} is missing, damaged or too new for this ONNX Runtime.") from error
        if not self._answers():
            raise UserError(f"The network {path} does not have the inputs and outputs that gaze-train export gives.")
        self.sha256 = hashlib.sha256(weights).hexdigest()

    @property
    def device(self) -> str:
        """Where the session really runs. CUDA is listed as available even where it cannot start."""
        return "GPU (CUDA)" if CUDA in self._session.get_providers() else "processor"

    def infer(self, patches: Image, head: Array) -> EyeEstimates:
        """`patches` (batch, 2, 36, 60), and the head's (pitch, yaw) in each eye's view (batch, 2, 2)."""
        inputs = {"patches": patches.astype(np.float32), "head": head.astype(np.float32)}
        return EyeEstimates(*self._session.run(EyeEstimates._fields, inputs))

    def _answers(self) -> bool:
        try:
            found = self.infer(np.zeros((3, 2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8), np.zeros((3, 2, 2)))
        except Exception:
            return False
        shapes = [field.shape for field in found[:4]] == [(3, 2, 2), *[(3, 2)] * 3] and found.features.ndim == 3
        return shapes and all(np.isfinite(field).all() for field in found)
