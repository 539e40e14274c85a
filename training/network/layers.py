"""The parts that ARE-Net is built from. Rows of features alternate between the left eye and the right."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


def dense(inputs: int, outputs: int, normalized: bool) -> nn.Sequential:
    norm = nn.BatchNorm1d(outputs) if normalized else nn.Identity()
    return nn.Sequential(nn.Linear(inputs, outputs, bias=not normalized), norm, nn.ReLU(True))


def strided_cnn(width: int, outputs: int) -> nn.Sequential:
    """The lean base-CNN."""
    channels = [1, *(width * factor for factor in (1, 2, 2, 4, 4, 6))]
    convolutions = (
        nn.Sequential(nn.Conv2d(before, after, 3, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True))
        for before, after, stride in zip(channels, channels[1:], (2, 2, 1, 2, 1, 2), strict=False)
    )
    return nn.Sequential(*convolutions, nn.Flatten(), dense(channels[-1] * 3 * 4, outputs, True))


def pooled_cnn(width: int, outputs: int) -> nn.Sequential:
    """The paper's base-CNN (Fig. 2c), taken to pool after every second convolution."""
    layers: list[nn.Module] = []
    for before, after in ((1, width), (width, 2 * width), (2 * width, 4 * width)):
        layers += [nn.Conv2d(before, after, 3, 1, 1), nn.ReLU(True), nn.Conv2d(after, after, 3, 1, 1), nn.ReLU(True)]
        layers.append(nn.MaxPool2d(2))
    return nn.Sequential(*layers, nn.Flatten(), dense(4 * width * 4 * 7, outputs, False))


def lenet(outputs: int) -> nn.Sequential:
    """The Single Eye network of Zhang et al. 2015."""
    layers = nn.Conv2d(1, 20, 5), nn.MaxPool2d(2), nn.Conv2d(20, 50, 5), nn.MaxPool2d(2)
    return nn.Sequential(*layers, nn.Flatten(), dense(50 * 6 * 12, outputs, False))


class EachEye(nn.Module):
    """A module of its own for each eye."""

    def __init__(self, make: Callable[[], nn.Module]) -> None:
        super().__init__()
        self.left, self.right = make(), make()

    def forward(self, rows: Tensor) -> Tensor:
        return torch.stack([self.left(rows[0::2]), self.right(rows[1::2])], 1).flatten(0, 1)


def side_by_side(rows: Tensor) -> Tensor:
    """One row for each pair."""
    return rows.reshape(-1, 2 * rows.shape[1])


def with_other_eye(rows: Tensor) -> Tensor:
    """Each row, with its partner's features after its own."""
    pairs = rows.reshape(-1, 2, rows.shape[1])
    return torch.cat([pairs, torch.stack([pairs[:, 1], pairs[:, 0]], 1)], 2).flatten(0, 1)
