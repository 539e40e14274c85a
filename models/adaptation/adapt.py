"""A few steps of Adam on one person's eyes, each time on copies that are shifted, relit and made noisy."""

from functools import partial

import numpy as np

from models.adaptation.trainable import TrainableNetwork, Weights
from models.adaptation.vary import vary
from models.geometry import Array
from models.network import LabelledEyes

STEPS = 30
PAIRS_PER_STEP = 24
"""With half as many, the accuracy depends on the seed by a per cent or two."""
PEAK_RATE = 3e-4
WARM_UP_STEPS = 5
DECAY_SLOPE = 1.5
"""The rate falls by this many peaks over the run's length, so the fall takes the last two thirds of it."""
MEAN_DECAY = 0.9
SQUARE_DECAY = 0.999
"""These two are Adam's β₁ and β₂."""

HEAD_NOISE = 0.03
"""In radians."""


def adapt(file_content: bytes, eyes: LabelledEyes) -> bytes:
    """An ONNX file, trained further on these eyes. The same input always gives the same. Some kinds stay unchanged."""
    network = TrainableNetwork(file_content)
    if not network.can_learn:
        return file_content
    rng = np.random.default_rng(0)
    optimizer = _Adam(network.weights)
    for step, pairs in enumerate(_draw_batches(eyes.shares, rng)):
        patches = np.array([[vary(patch, rng) for patch in pair] for pair in eyes.patches[pairs]])
        head = eyes.head[pairs] + rng.normal(0, HEAD_NOISE, (len(pairs), 1, 2))
        gradients = network.gradients(patches, head, partial(_slope_of_distance, truth=eyes.gaze[pairs]))
        optimizer.step(gradients, PEAK_RATE * min((step + 1) / WARM_UP_STEPS, 1, DECAY_SLOPE * (1 - step / STEPS)))
    return network.file_content()


def _draw_batches(shares: Array, rng: np.random.Generator) -> Array:
    """The pairs (steps, pairs) to learn from. Each comes up as often as its share says, and at even intervals."""
    within_a_step = (np.arange(PAIRS_PER_STEP) + rng.random((STEPS, 1))) / PAIRS_PER_STEP
    return np.searchsorted(np.cumsum(shares), within_a_step * shares.sum())


def _slope_of_distance(gaze: Array, truth: Array) -> Array:
    """The gradient of the summed distances between gazes (pairs, 2 eyes, 2) and the truth."""
    errors = gaze - truth
    return errors / (np.linalg.norm(errors, axis=-1, keepdims=True) + 1e-9)


class _Adam:
    """The optimiser of Kingma and Ba (2015), which changes the weights in place."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(weight) for name, weight in weights.items()}
        self._squares = {name: np.zeros_like(weight) for name, weight in weights.items()}
        self._steps_done = 0

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps_done += 1
        # Both running means start from zero, and would otherwise be too small at first.
        rate *= (1 - SQUARE_DECAY**self._steps_done) ** 0.5 / (1 - MEAN_DECAY**self._steps_done)
        for name, gradient in gradients.items():
            mean = self._means[name]
            square = self._squares[name]
            mean += (1 - MEAN_DECAY) * (gradient - mean)
            square += (1 - SQUARE_DECAY) * (gradient * gradient - square)
            self._weights[name] -= rate * mean / (np.sqrt(square) + 1e-8)
