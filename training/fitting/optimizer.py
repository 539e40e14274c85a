"""Muon (Jordan et al. 2024). torch's own takes no convolutions, and its bfloat16 crawls on most processors."""

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ = 3.4445, -4.775, 2.0315


class Muon(torch.optim.Optimizer):
    """Momentum, with each weight's update made nearly orthogonal and scaled to the size of AdamW's."""

    def __init__(self, weights: list[Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (each for each in group["params"] if each.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonalize(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * 0.2 * max(update.shape) ** 0.5)


def _orthogonalize(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
