"""Trains the networks that an experiment compares. A run that is already done is not repeated."""

from pathlib import Path

import numpy as np

from models.geometry import Array, Image
from models.network import EyeEstimates, GazeNetwork, load_network
from training.are_net.measures import Estimator
from training.datasets.pairs import Pairs
from training.fitting.checkpoint import load_arenet
from training.fitting.train import train
from training.network.onnx_file import export
from training.network.recipe import Recipe, Variant
from training.terminal.progress import progress

NAMES = {Variant.SINGLE_EYE: "Single Eye", Variant.AR_NET: "AR-Net", Variant.ARE_NET: "ARE-Net"}
CHUNK = 256


def trained(people: list[Pairs], recipe: Recipe, folder: Path) -> GazeNetwork:
    stem = f"{recipe.preset}-{recipe.width}-{recipe.variant}-{recipe.steps}x{recipe.groups}-seed-{recipe.seed}"
    checkpoint, exported = folder / f"{stem}.pt", folder / f"{stem}.onnx"
    if not exported.exists():
        for _ in progress(train([people], checkpoint, recipe), f"{folder.name}: {stem}", recipe.steps):
            pass
        export(load_arenet(checkpoint), exported)
        checkpoint.unlink()
    return load_network(exported)


def estimator(network: GazeNetwork, variant: Variant) -> Estimator:
    def estimate(patches: Image, head: Array) -> tuple[Array, Array | None]:
        parts = [network.infer(patches[at : at + CHUNK], head[at : at + CHUNK]) for at in range(0, len(head), CHUNK)]
        found = EyeEstimates(*map(np.concatenate, zip(*parts, strict=True)))
        return found.gaze, found.reliability if variant == Variant.ARE_NET else None

    return estimate
