"""A trained network as one ONNX file, which the app runs and from which training can go on."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor

from models.errors import UserError
from models.geometry import Array
from models.network import load_network
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from models.onnx_network import OUTPUT_NAMES
from training.network.arenet import ARENet, build_arenet
from training.network.recipe import Recipe

INPUT_NAMES = "patches", "head"
OPSET = 17
RECIPE_KEY = "recipe"
"""Where the file's metadata holds the recipe, as JSON."""
TRIAL_BATCH = 8
TOLERANCE = 1e-3
"""The most by which any output may differ from torch's."""


def export(network: ARENet, path: Path) -> float:
    """Write `path`, and return the largest difference between its outputs and torch's. A wrong file is not kept."""
    rng = np.random.default_rng(0)
    patches = rng.integers(0, 256, (TRIAL_BATCH, 2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8).astype(np.float32)
    head = rng.normal(0, 0.3, (TRIAL_BATCH, 2, 2)).astype(np.float32)
    network.eval()

    draft = path.with_suffix(".part")
    _trace(network, patches, head, draft)
    _store_recipe(network.recipe, draft)
    difference = _largest_difference(network, draft, patches, head)
    if not difference < TOLERANCE:
        draft.unlink()
        raise RuntimeError(f"The exported network differs from torch's by {difference}.")
    draft.replace(path)
    return difference


def load_exported(path: Path) -> ARENet:
    """The torch network that `export` wrote to a file. Raises `UserError` for any other file."""
    try:
        model = onnx.load(path, load_external_data=False)
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        network = build_arenet(Recipe.model_validate_json(metadata[RECIPE_KEY]))
    except (DecodeError, KeyError, ValueError) as error:
        raise UserError(f"The file {path} is not from gaze-train export.") from error
    # The file lacks whatever no output depends on, such as the normalisations' counts of batches.
    network.load_state_dict(_read_weights(model.graph), strict=False)
    return network.eval()


def _trace(network: ARENet, patches: Array, head: Array, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.from_numpy(patches), torch.from_numpy(head)),
            path,
            input_names=INPUT_NAMES,
            output_names=OUTPUT_NAMES,
            dynamic_axes={name: {0: "batch"} for name in INPUT_NAMES + OUTPUT_NAMES},
            opset_version=OPSET,
            dynamo=False,  # The tracing exporter writes one file, and leaves this machine's paths out of it.
            do_constant_folding=False,  # ONNX Runtime folds on loading, and unfolded weights can be trained further.
        )


def _store_recipe(recipe: Recipe, path: Path) -> None:
    model = onnx.load(path, format="protobuf")
    onnx.helper.set_model_props(model, {RECIPE_KEY: recipe.model_dump_json()})
    onnx.save(model, path, format="protobuf")


@torch.no_grad()
def _largest_difference(network: ARENet, path: Path, patches: Array, head: Array) -> float:
    by_torch = network(torch.from_numpy(patches), torch.from_numpy(head))
    by_file = load_network(path).infer(patches, head)
    outputs = zip(by_torch, by_file, strict=True)
    return max(float(np.abs(expected.numpy() - found).max()) for expected, found in outputs)


def _read_weights(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """The weights under torch's names. The exporter stores equal ones once, and copies them by Identity nodes."""
    weights = {stored.name: torch.tensor(onnx.numpy_helper.to_array(stored)) for stored in graph.initializer}
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    return weights
