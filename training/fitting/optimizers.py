"""Which optimiser moves which weights, and how fast at each step."""

from torch import Tensor
from torch.optim import AdamW, Optimizer

from training.fitting.muon import Muon
from training.network.arenet import ARENet
from training.network.recipe import Preset, Recipe

MUON_WEIGHT_DECAY = 0.05

PEAK_RATES = {Preset.LEAN: 3e-3, Preset.PAPER: 3e-4}
MAX_WARM_UP_STEPS = 100
"""A short run warms up for a tenth of its length instead."""
DECAY_SLOPE = 1.5
"""The rate falls by this many peaks over a run's length, so the fall takes the last two thirds of the run."""
FINAL_SHARE = 0.002
"""Of the peak rate, at the last step."""


def make_optimizers(network: ARENet) -> list[Optimizer]:
    """Muon for the lean preset's hidden layers, and AdamW for everything else."""
    if network.recipe.preset == Preset.PAPER:
        return [AdamW(network.parameters(), weight_decay=0)]
    hidden = [weight for weight in network.parameters() if _is_hidden_matrix(weight)]
    others = [weight for weight in network.parameters() if not _is_hidden_matrix(weight)]
    return [Muon(hidden, MUON_WEIGHT_DECAY), AdamW(others, weight_decay=0)]


def learning_rate(step: int, recipe: Recipe) -> float:
    """The rate at a step, counted from 1: a short warm-up, a plateau, and a long fall."""
    peak = PEAK_RATES[recipe.preset]
    if recipe.fine_tuning:
        peak *= recipe.fine_tuning_rate
    warm_up = step / min(MAX_WARM_UP_STEPS, recipe.steps / 10)
    decay = DECAY_SLOPE * (1 - step / recipe.steps) + FINAL_SHARE
    return peak * min(warm_up, 1, decay)


def _is_hidden_matrix(weight: Tensor) -> bool:
    """Not a bias or a scale, nor the first layer with its one input, nor a last with its few outputs."""
    if weight.ndim < 2:
        return False
    outputs, inputs = weight.shape[:2]
    return min(outputs, inputs) > 2
