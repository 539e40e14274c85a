"""ARE-Net (Cheng, Lu and Zhang, ECCV 2018), narrowed to train and run on a processor.

Two things differ from the paper besides the width. All six streams share their convolutions, and
the right eye is treated as the mirror image of a left one, so that each pair trains every weight twice.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

OPENING_SCALE_MM = 10.0
DOUBT_SCALE_DEG = 5.0


class Estimate(NamedTuple):
    """Each field starts (batch, 2): the left eye, then the right."""

    gaze: Tensor
    """(pitch, yaw) in radians, in each eye's view."""
    reliability: Tensor
    """E-Net's probability that this is the more accurate eye."""
    doubt_deg: Tensor
    """The error that E-Net's stream expects of this eye."""
    opening_mm: Tensor
    features: Tensor


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU(True))


def _with_other_eye(features: Tensor) -> Tensor:
    """Rows alternate left and right; each gets its partner's features after its own."""
    pairs = features.reshape(-1, 2, features.shape[1])
    return torch.cat([pairs, torch.stack([pairs[:, 1], pairs[:, 0]], 1)], 2).flatten(0, 1)


def to_direction(angles: Tensor) -> Tensor:
    """`models.geometry.to_direction`, with gradients."""
    pitch, yaw = angles.unbind(-1)
    return -torch.stack([pitch.cos() * yaw.sin(), pitch.sin(), pitch.cos() * yaw.cos()], -1)


class ARENet(nn.Module):
    mirror: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        base, stream = 16 * width, 6 * width
        self.base_cnn = nn.Sequential(
            _convolution(1, width, stride=2),
            _convolution(width, 2 * width, stride=2),
            _convolution(2 * width, 2 * width),
            _convolution(2 * width, 4 * width, stride=2),
            _convolution(4 * width, 4 * width),
            _convolution(4 * width, 6 * width, stride=2),
            nn.Flatten(),
            _dense(6 * width * 3 * 4, base),
        )
        self.single_stream = _dense(base, stream)
        self.joint_stream = _dense(2 * base, stream)
        self.regression = nn.Sequential(_dense(2 * stream + 6, stream), nn.Linear(stream, 2))
        self.evaluation_stream = nn.Sequential(_dense(base, stream), nn.Linear(stream, 2))
        self.opening = nn.Linear(stream, 1)
        self.register_buffer("mirror", torch.tensor([[1.0, 1.0], [1.0, -1.0]]))

    def forward(self, patches: Tensor, head: Tensor) -> Estimate:
        """`patches` (batch, 2, 36, 60) are 0 to 255, unmirrored; `head` (batch, 2, 2) is (pitch, yaw) in each view."""
        as_left = torch.stack([patches[:, 0], patches[:, 1].flip(-1)], 1).flatten(0, 1)[:, None]
        head = head * self.mirror
        base = self.base_cnn(as_left / 127.5 - 1)
        single, joint = self.single_stream(base), self.joint_stream(_with_other_eye(base))
        poses = _with_other_eye(to_direction(head).flatten(0, 1))
        eye_in_head = self.regression(torch.cat([single, joint, 4 * poses], 1)).reshape(-1, 2, 2)
        merit, log_doubt = self.evaluation_stream(base).reshape(-1, 2, 2).unbind(2)
        return Estimate(
            gaze=(head + 0.3 * eye_in_head) * self.mirror,
            reliability=merit.softmax(1),
            doubt_deg=log_doubt.exp() * DOUBT_SCALE_DEG,
            opening_mm=self.opening(single).reshape(-1, 2) * OPENING_SCALE_MM,
            features=single.reshape(-1, 2, single.shape[1]),
        )
