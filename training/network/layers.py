"""The parts that ARE-Net is built from.

They work on rows (2 × batch, ...) that alternate between a pair's left eye and its right. A CNN takes patches
(rows, 1, 36, 60), and gives features (rows, outputs).
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

LEAN_CONVOLUTIONS = (1, 2), (2, 2), (2, 1), (4, 2), (4, 1), (6, 2)
"""For each, its channels as a multiple of the network's width, and its stride."""


def dense(inputs: int, outputs: int, *, normalized: bool) -> nn.Sequential:
    """A fully connected layer and a ReLU, with or without batch normalisation between them."""
    linear = nn.Linear(inputs, outputs, bias=not normalized)
    normalization = nn.BatchNorm1d(outputs) if normalized else nn.Identity()
    return nn.Sequential(linear, normalization, nn.ReLU(inplace=True))


def strided_cnn(width: int, outputs: int) -> nn.Sequential:
    """The lean base-CNN: six normalised convolutions, four of which halve the picture."""
    blocks = []
    channels = 1
    for multiple, stride in LEAN_CONVOLUTIONS:
        convolution = nn.Conv2d(channels, width * multiple, kernel_size=3, stride=stride, padding=1, bias=False)
        channels = convolution.out_channels
        blocks.append(nn.Sequential(convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)))
    cells_left = 3 * 4
    return nn.Sequential(*blocks, nn.Flatten(), dense(channels * cells_left, outputs, normalized=True))


def pooled_cnn(width: int, outputs: int) -> nn.Sequential:
    """The paper's base-CNN (Cheng et al. 2018, Fig. 2c), taken to pool after every second convolution."""
    layers: list[nn.Module] = []
    channels = 1
    for wider in (width, 2 * width, 4 * width):
        layers += [
            nn.Conv2d(channels, wider, kernel_size=3, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(wider, wider, kernel_size=3, padding=1),
            nn.ReLU(inplace=True),
            nn.MaxPool2d(2),
        ]
        channels = wider
    cells_left = 4 * 7
    return nn.Sequential(*layers, nn.Flatten(), dense(channels * cells_left, outputs, normalized=False))


def lenet(outputs: int) -> nn.Sequential:
    """The Single Eye network of Zhang et al. 2015."""
    cells_left = 6 * 12
    return nn.Sequential(
        nn.Conv2d(1, 20, kernel_size=5),
        nn.MaxPool2d(2),
        nn.Conv2d(20, 50, kernel_size=5),
        nn.MaxPool2d(2),
        nn.Flatten(),
        dense(50 * cells_left, outputs, normalized=False),
    )


class EachEye(nn.Module):
    """Two modules with separate weights, one for the left eyes' rows and one for the right eyes'."""

    def __init__(self, make_module: Callable[[], nn.Module]) -> None:
        super().__init__()
        self.left = make_module()
        self.right = make_module()

    def forward(self, rows: Tensor) -> Tensor:
        """Each row through its own eye's module, in the same order."""
        left = self.left(rows[0::2])
        right = self.right(rows[1::2])
        return torch.stack([left, right], 1).flatten(0, 1)


def side_by_side(rows: Tensor) -> Tensor:
    """One row (batch, 2n) for each pair, from rows (2 × batch, n)."""
    return rows.reshape(-1, 2 * rows.shape[1])


def with_other_eye(rows: Tensor) -> Tensor:
    """Each row followed by its partner (2 × batch, 2n), from rows (2 × batch, n)."""
    pairs = rows.reshape(-1, 2, rows.shape[1])
    swapped = torch.stack([pairs[:, 1], pairs[:, 0]], 1)
    return torch.cat([pairs, swapped], 2).flatten(0, 1)
