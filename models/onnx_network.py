"""ARE-Net in ONNX Runtime, on the GPU where there is one."""

import hashlib
from pathlib import Path

import numpy as np

from models.adaptation.lids import LidCorrection
from models.devices import Device, has_gpu
from models.errors import UserError
from models.geometry import Array, Image
from models.network import EyeEstimates, LabelledEyes
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from models.onnx_session import CUDA, network_inputs, open_session

OUTPUT_NAMES = "gaze", "reliability", "doubt_deg", "opening_mm", "features"
"""The file's names for the fields of `EyeEstimates`, in their order."""
MAX_BYTES = 1 << 30
MAX_ADAPTED_BYTES = 32 << 20
"""A larger network would keep a person waiting for too long, and is used as it is."""
MAX_BATCH = 4
"""ONNX Runtime keeps for good the memory that its largest batch has needed."""
REMEMBERED_ADAPTATIONS = 4
"""So that going back to a profile, or undoing what it has learned, takes no time."""
NO_GPU = "There is no NVIDIA GPU that this installation can use. Choose the processor."
NO_CUDA = "CUDA cannot run the network. Install the cuda extra, which brings CUDA and cuDNN, or choose the processor."


class OnnxNetwork:
    """A `GazeNetwork` in a file that `gaze-train export` wrote."""

    def __init__(self, file_content: bytes, lid_correction: LidCorrection | None = None, on_gpu: bool = False) -> None:
        self._file_content = file_content
        self._session = open_session(file_content, on_gpu)
        self._lid_correction = lid_correction
        self._adaptations: dict[bytes, tuple[bytes, LidCorrection]] = {}
        """Each as its file, which takes a fraction of the memory that its session would."""
        self.sha256 = hashlib.sha256(file_content).hexdigest()

    @classmethod
    def read(cls, path: Path, device: Device) -> OnnxNetwork:
        """The network in a file. Raises `UserError` if it cannot run on that device.

        It is always tried on the processor first, so that a fault of CUDA's is never blamed on the file.
        """
        if path.is_file() and path.stat().st_size > MAX_BYTES:
            raise UserError(f"The network {path} is larger than the limit of 1 GiB.")
        try:
            network = cls(path.read_bytes())
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise UserError(f"The network {path} is missing, damaged or too new for this ONNX Runtime.") from error
        if not network._passes_trial():
            raise UserError(f"The network {path} does not have the inputs and outputs that gaze-train export gives.")
        if device == "cpu":
            return network
        on_gpu = network._copy_to_gpu()
        if on_gpu is None and device == "gpu":
            raise UserError(NO_CUDA if has_gpu() else NO_GPU)
        return on_gpu or network

    @property
    def device(self) -> str:
        """Where the session really runs."""
        return "GPU (CUDA)" if self._is_on_gpu else "processor"

    def infer(self, patches: Image, head: Array) -> EyeEstimates:
        """Run the network on a batch, as `GazeNetwork.infer` describes."""
        batches = [slice(start, start + MAX_BATCH) for start in range(0, len(patches), MAX_BATCH)]
        parts = [self._session.run(OUTPUT_NAMES, network_inputs(patches[batch], head[batch])) for batch in batches]
        estimates = EyeEstimates._make(map(np.concatenate, zip(*parts, strict=True)))
        return self._lid_correction.apply(estimates) if self._lid_correction else estimates

    def adapted_to(self, eyes: LabelledEyes) -> OnnxNetwork:
        """Train a copy, as `GazeNetwork.adapted_to` describes."""
        from models.adaptation.adapt import adapt  # It is slow to import, and most commands never need it.

        if len(self._file_content) > MAX_ADAPTED_BYTES:
            return self
        key = hashlib.sha256(b"".join(field.tobytes() for field in eyes)).digest()
        if key not in self._adaptations:
            if len(self._adaptations) == REMEMBERED_ADAPTATIONS:
                del self._adaptations[next(iter(self._adaptations))]
            content = adapt(self._file_content, eyes)
            self._adaptations[key] = content, LidCorrection.fit(self, OnnxNetwork(content), eyes)
        return OnnxNetwork(*self._adaptations[key], on_gpu=self._is_on_gpu)

    @property
    def _is_on_gpu(self) -> bool:
        return CUDA in self._session.get_providers()

    def _copy_to_gpu(self) -> OnnxNetwork | None:
        """None if CUDA cannot run it. Without cuDNN that shows only when a convolution is tried."""
        if not has_gpu():
            return None
        copy = OnnxNetwork(self._file_content, self._lid_correction, on_gpu=True)
        return copy if copy._passes_trial() and copy._is_on_gpu else None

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
