"""Trains the methods that the experiments compare. A network that is already trained is not trained again."""

from pathlib import Path
from typing import NamedTuple

from models.geometry import Array, Image
from models.network import GazeNetwork, load_network
from training.are_net.forests import PoseForests
from training.are_net.measures import PairEstimates
from training.augment.film import filmed
from training.datasets.pairs import Pairs
from training.fitting.checkpoint import load_arenet
from training.fitting.train import train
from training.network.onnx_file import export
from training.network.recipe import Recipe, Variant
from training.terminal.progress import progress

FORESTS = "RF"
NAMES = {Variant.SINGLE_EYE: "Single Eye", Variant.AR_NET: "AR-Net", Variant.ARE_NET: "ARE-Net"}
"""Like `FORESTS`, these are the paper's names for the methods."""
MAX_FOREST_PAIRS = 60_000


class TrainedNetwork(NamedTuple):
    """An exported network as an `Estimator`. It runs as the app would run it."""

    network: GazeNetwork
    variant: Variant

    def __call__(self, patches: Image, head: Array) -> PairEstimates:
        """Each eye's gaze and, from ARE-Net alone, E-Net's probabilities."""
        found = self.network.infer(patches, head)
        return PairEstimates(found.gaze, found.reliability if self.variant == Variant.ARE_NET else None)


def train_forests(people: list[Pairs], seed: int) -> PoseForests:
    """The forests, from frames that are spread evenly through each person's."""
    stride = sum(len(person) for person in people) // MAX_FOREST_PAIRS + 1
    return PoseForests(filmed([person[::stride] for person in people]), seed)


def train_each_variant(people: list[Pairs], recipe: Recipe, folder: Path) -> dict[str, TrainedNetwork]:
    """Single Eye, AR-Net and ARE-Net by name, all to one recipe. They are kept in `folder`."""
    recipes = {name: recipe.model_copy(update={"variant": variant}) for variant, name in NAMES.items()}
    return {name: _train_network(people, each, folder) for name, each in recipes.items()}


def _train_network(people: list[Pairs], recipe: Recipe, folder: Path) -> TrainedNetwork:
    stem = f"{recipe.preset}-{recipe.width}-{recipe.variant}-{recipe.steps}x{recipe.groups}-seed-{recipe.seed}"
    exported = folder / f"{stem}.onnx"
    if not exported.exists():
        checkpoint = folder / f"{stem}.pt"
        for _ in progress(train([people], checkpoint, recipe), f"{folder.name}: {stem}", recipe.steps):
            pass
        export(load_arenet(checkpoint), exported)
        checkpoint.unlink()
    return TrainedNetwork(load_network(exported), recipe.variant)
