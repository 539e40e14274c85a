"""A trained network as one ONNX file."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch

from models.network import load_network
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.network.arenet import ARENet, Estimate

TOLERANCE = 1e-3


def export(network: ARENet, path: Path) -> float:
    """Write `path` and return the largest difference between its outputs and torch's. A wrong file is not kept."""
    rng = np.random.default_rng(0)
    patches = rng.integers(0, 256, (8, 2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8)
    head = rng.normal(0, 0.3, (8, 2, 2)).astype(np.float32)
    inputs = torch.from_numpy(patches).float(), torch.from_numpy(head)
    draft = path.with_suffix(".part")
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter writes one file, and leaves this machine's paths out of it.
        torch.onnx.export(
            network.eval(),
            inputs,
            draft,
            input_names=["patches", "head"],
            output_names=list(Estimate._fields),
            dynamic_axes={name: {0: "batch"} for name in ("patches", "head", *Estimate._fields)},
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,  # ONNX Runtime folds on loading, and unfolded weights can be trained further.
        )
    model = onnx.load(draft, "protobuf")
    onnx.helper.set_model_props(model, {"recipe": network.recipe.model_dump_json()})
    onnx.save(model, draft, "protobuf")
    with torch.no_grad():
        pairs = zip(network(*inputs), load_network(draft).infer(patches, head), strict=True)
        difference = max(float(np.abs(expected.numpy() - found).max()) for expected, found in pairs)
    if not difference < TOLERANCE:
        draft.unlink()
        raise RuntimeError(f"The exported network differs from torch's by {difference}.")
    draft.replace(path)
    return difference
