"""A run's state on disk, and the curves written beside it."""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from matplotlib.figure import Figure

from calibration.files import write_atomic
from models.errors import UserError
from training.network.arenet import ARENet
from training.network.recipe import Recipe

CURVE_POINTS = 200


def read_checkpoint(path: Path) -> dict[str, Any]:
    """The recipe's fields, and `step`, `network`, `optimizers` and `curve`."""
    try:
        saved = torch.load(path, "cpu")
        if not {"step", "network", "optimizers"} <= set(saved):
            raise RuntimeError
    except (RuntimeError, EOFError, TypeError, pickle.UnpicklingError) as error:
        raise UserError(f"The file {path} is damaged or is not a checkpoint.") from error
    return saved


def write_checkpoint(path: Path, state: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, packed := io.BytesIO())
    write_atomic(path, packed.getvalue())
    _write_curves(path, np.array(state["curve"]))


def load_arenet(path: Path) -> ARENet:
    """From a checkpoint, or from an exported file, which keeps its weights under torch's names."""
    if path.suffix.lower() != ".onnx":
        saved = read_checkpoint(path)
        network = ARENet(Recipe.model_validate(saved))
        network.load_state_dict(saved["network"])
        return network.eval()
    try:
        model = onnx.load(path, load_external_data=False)
        network = ARENet(Recipe.model_validate_json({p.key: p.value for p in model.metadata_props}["recipe"]))
    except (DecodeError, KeyError, ValueError) as error:
        raise UserError(f"The file {path} is not from gaze-train export.") from error
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in model.graph.initializer}
    copies = {node.output[0]: node.input[0] for node in model.graph.node if node.op_type == "Identity"}
    network.load_state_dict(weights | {name: weights[of] for name, of in copies.items() if of in weights}, strict=False)
    return network.eval()


def _write_curves(checkpoint: Path, curve: np.ndarray) -> None:
    """`curve` has a row of step, loss and error for every step."""
    rows = "".join(f"{step:.0f},{loss:.5f},{error:.3f}\n" for step, loss, error in curve)
    write_atomic(checkpoint.with_suffix(".curves.csv"), f"step,loss,error_deg\n{rows}".encode())
    steps, *values = np.array([part.mean(axis=0) for part in np.array_split(curve, min(len(curve), CURVE_POINTS))]).T
    figure = Figure((9, 3.5), layout="constrained")
    for axes, name, series in zip(figure.subplots(1, 2), ("Loss", "Training error, °"), values, strict=True):
        axes.plot(steps, series)
        axes.set(xlabel="Step", ylabel=name)
    figure.savefig(checkpoint.with_suffix(".curves.png"))
