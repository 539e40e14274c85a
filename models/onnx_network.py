"""ARE-Net in ONNX Runtime, on the GPU where there is one."""

import hashlib
import os
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from models.errors import UserError
from models.geometry import Array, Image
from models.network import EyeEstimates
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH

# ONNX Runtime reads this once, on import. Without it, it stores a device identifier and sends usage data.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

OUTPUT_NAMES = "gaze", "reliability", "doubt_deg", "opening_mm", "features"
"""The file's names for the fields of `EyeEstimates`, in their order."""
MAX_BYTES = 1 << 30
LOG_FATAL_ONLY = 4

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
CUDA_OPTIONS = {
    "use_tf32": "0",  # Rounding to ten bits would show as jitter.
    "cudnn_conv_algo_search": "HEURISTIC",  # The default pauses to try every algorithm for each batch size.
}


class OnnxNetwork:
    """A `GazeNetwork` in a file that `gaze-train export` wrote."""

    def __init__(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise UserError(f"The network {path} is larger than the limit of 1 GiB.")
        onnxruntime.set_default_logger_severity(LOG_FATAL_ONLY)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # One pair is too little work to share out: more threads only spin.
        providers = _prepare_providers()
        try:
            weights = path.read_bytes()
            self._session = onnxruntime.InferenceSession(weights, options, providers)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise UserError(f"The network {path} is missing, damaged or too new for this ONNX Runtime.") from error
        if not self._passes_trial():
            raise UserError(f"The network {path} does not have the inputs and outputs that gaze-train export gives.")
        self.sha256 = hashlib.sha256(weights).hexdigest()

    @property
    def device(self) -> str:
        """Where the session really runs. CUDA is listed as available even where it cannot start."""
        return "GPU (CUDA)" if CUDA in self._session.get_providers() else "processor"

    def infer(self, patches: Image, head: Array) -> EyeEstimates:
        """Run the network on a batch, as `GazeNetwork.infer` describes."""
        inputs = {"patches": patches.astype(np.float32), "head": head.astype(np.float32)}
        return EyeEstimates(*self._session.run(OUTPUT_NAMES, inputs))

    def _passes_trial(self) -> bool:
        """Whether a blank batch gives numbers in the right shapes."""
        batch = 3
        patches = np.zeros((batch, 2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8)
        try:
            found = self.infer(patches, np.zeros((batch, 2, 2)))
        except Exception:
            return False
        one_for_each_eye = found.reliability, found.expected_error_deg, found.opening_mm
        return (
            found.gaze.shape == (batch, 2, 2)
            and all(output.shape == (batch, 2) for output in one_for_each_eye)
            and found.features.ndim == 3
            and all(np.isfinite(output).all() for output in found)
        )


def _prepare_providers() -> list[str | tuple[str, dict[str, str]]]:
    """The execution providers in order of preference, with CUDA's libraries loaded if pip installed them."""
    if CUDA not in onnxruntime.get_available_providers():
        return [CPU]
    if find_spec("nvidia") and find_spec("nvidia.cudnn"):
        with redirect_stdout(
            None
        ):  # It prints each library that is missing, as some are where only torch is installed.
            onnxruntime.preload_dlls()
    return [(CUDA, CUDA_OPTIONS), CPU]
