"""Muon (Jordan et al. 2024). torch's own takes no convolutions, and its bfloat16 crawls on most processors.

For each weight, seen as a matrix with a row for each output,

    momentum = MOMENTUM × momentum + (1 − MOMENTUM) × gradient
    update   = orthogonalize(MOMENTUM × momentum + (1 − MOMENTUM) × gradient)
    weight   = weight × (1 − rate × decay) − rate × UPDATE_RMS × √(its longer side) × update
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
UPDATE_RMS = 0.2
"""About the size of AdamW's updates, so that one learning rate serves both optimisers."""
NEWTON_SCHULZ_STEPS = 4
NEWTON_SCHULZ_COEFFICIENTS = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, with each weight's update made nearly orthogonal. The learning rate is 0 until it is set."""

    def __init__(self, weights: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Update every weight that has a gradient."""
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            looking_ahead = weight.grad.lerp(momentum, MOMENTUM)
            update = _orthogonalize(looking_ahead.flatten(1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * UPDATE_RMS * max(update.shape) ** 0.5)


def _orthogonalize(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near to one, by repeating X ← aX + (bG + cG²)X, where G = XXᵀ."""
    rows, columns = matrix.shape
    if rows > columns:
        return _orthogonalize(matrix.T).T  # This way G is the smaller of the two squares.
    linear, cubic, quintic = NEWTON_SCHULZ_COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=linear)
    return matrix
