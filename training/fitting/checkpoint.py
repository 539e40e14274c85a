"""A run's state on disk: one dictionary of the recipe's fields, `step`, `network`, `curve` and `optimizers`."""

import io
import pickle
from pathlib import Path
from typing import Any, NamedTuple

import torch

from calibration.files import write_atomic
from models.errors import UserError
from training.fitting.curves import CurvePoint
from training.network.arenet import ARENet, build_arenet
from training.network.onnx_file import load_exported
from training.network.recipe import Recipe

StateDict = dict[str, Any]


class Checkpoint(NamedTuple):
    """All that a run needs to go on exactly where it stopped."""

    recipe: Recipe
    step: int
    """The number of steps done."""
    network: StateDict
    optimizers: list[StateDict]
    curve: list[CurvePoint]


def read_checkpoint(path: Path) -> Checkpoint:
    """The checkpoint in a file. Raises `UserError` if it is damaged or holds something else."""
    try:
        saved = dict(torch.load(path, map_location="cpu"))
        return Checkpoint(
            recipe=Recipe.model_validate(saved),
            step=saved["step"],
            network=saved["network"],
            optimizers=saved["optimizers"],
            curve=[CurvePoint._make(point) for point in saved.get("curve", [])],
        )
    except (RuntimeError, EOFError, TypeError, KeyError, ValueError, pickle.UnpicklingError) as error:
        raise UserError(f"The file {path} is damaged or is not a checkpoint.") from error


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    """Write a checkpoint whole or not at all. It holds only plain types, which torch loads without running code."""
    saved = checkpoint.recipe.model_dump(mode="json") | {
        "step": checkpoint.step,
        "network": checkpoint.network,
        "curve": [tuple(point) for point in checkpoint.curve],
        "optimizers": checkpoint.optimizers,
    }
    content = io.BytesIO()
    torch.save(saved, content)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, content.getvalue())


def load_arenet(path: Path) -> ARENet:
    """The trained network in a checkpoint or in an exported `.onnx` file, ready to estimate."""
    if path.suffix.lower() == ".onnx":
        return load_exported(path)
    checkpoint = read_checkpoint(path)
    network = build_arenet(checkpoint.recipe)
    network.load_state_dict(checkpoint.network)
    return network.eval()
