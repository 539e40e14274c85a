"""What the tracker needs of a gaze network, and the one place where a network is loaded."""

from pathlib import Path
from typing import NamedTuple, Protocol

import assets
from models.devices import Device
from models.geometry import Array, Image

SHIPPED_WEIGHTS = assets.FOLDER / "arenet.onnx"


class EyeEstimates(NamedTuple):
    """What a network reads from pairs of eye patches. The second axis is the left eye and then the right."""

    gaze: Array
    """(batch, 2, 2): pitch and yaw in radians, in each eye's view."""
    reliability: Array
    """(batch, 2): the probability that this is the more accurate eye. Each pair sums to one."""
    expected_error_deg: Array
    """(batch, 2): the error that the network expects of itself, before calibration."""
    opening_mm: Array
    """(batch, 2): the distance between the lids."""
    features: Array
    """(batch, 2, any length): a description of the eye's appearance."""


class LabelledEyes(NamedTuple):
    """Pairs of one person's eyes whose gaze is known. The shapes are those of `GazeNetwork.infer`."""

    patches: Image
    head: Array
    gaze: Array
    shares: Array
    """(batch,): how much each pair counts."""


class GazeNetwork(Protocol):
    """Anything that estimates gaze from eye patches."""

    @property
    def sha256(self) -> str:
        """The hash of the weights, which every recording stores."""

    @property
    def device(self) -> str:
        """Where it runs, in words that follow "on the"."""

    def infer(self, patches: Image, head: Array) -> EyeEstimates:
        """Read `patches` (batch, 2, 36, 60), given the head's pitch and yaw in each eye's view (batch, 2, 2)."""

    def adapted_to(self, eyes: LabelledEyes) -> GazeNetwork:
        """A copy that has learned from these eyes, or this network if it is of a kind that cannot."""


def load_network(path: Path | None = None, device: Device = "auto") -> GazeNetwork:
    """The network in a file, or the shipped one. Raises `UserError` if it cannot run on that device."""
    # Imported here so that reading recordings does not load ONNX Runtime.
    from models.onnx_network import OnnxNetwork

    return OnnxNetwork.read(path or SHIPPED_WEIGHTS, device)
