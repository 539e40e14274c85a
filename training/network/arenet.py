"""ARE-Net (Cheng, Lu and Zhang, ECCV 2018), at the paper's size or lean enough for a processor.

The paper gives each of six streams a base-CNN of its own. The lean preset shares one between them all, and
treats the right eye as the mirror image of a left one, so that each pair trains every weight twice.
"""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from training.network.layers import EachEye, dense, lenet, pooled_cnn, side_by_side, strided_cnn, with_other_eye
from training.network.recipe import Preset, Recipe, Variant

OPENING_SCALE_MM = 10.0
USUAL_OPENING_MM = 8.0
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


def to_direction(angles: Tensor) -> Tensor:
    """`models.geometry.to_direction`, with gradients."""
    pitch, yaw = angles.unbind(-1)
    return -torch.stack([pitch.cos() * yaw.sin(), pitch.sin(), pitch.cos() * yaw.cos()], -1)


def _to_angles(facing: Tensor) -> Tensor:
    """From vectors that point away from the gaze."""
    x, y, z = facing.unbind(-1)
    return torch.stack([y.atan2((x * x + z * z).sqrt()), x.atan2(z)], -1)


class ARENet(nn.Module):
    mirror: Tensor
    base_cnn: nn.Module
    single_stream: nn.Module
    joint_stream: nn.Module
    regression: nn.Module
    evaluation_stream: nn.Module

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self._lean, self._two_eyes = recipe.preset == Preset.LEAN, recipe.variant != Variant.SINGLE_EYE
        self._mirrored = self._lean or not self._two_eyes
        self.register_buffer("mirror", torch.tensor([[1.0, 1.0], [1.0, -1.0 if self._mirrored else 1.0]]))
        self.joint_eyes: nn.Module = nn.Identity()
        self.evaluation_eyes: nn.Module = nn.Identity()
        stream = (self._build_lean if self._lean else self._build_paper)(recipe.width)
        self.opening = nn.Linear(stream, 1)
        # Filmed datasets do not label the opening. A constant then leaves blinks to the landmarks.
        nn.init.zeros_(self.opening.weight)
        nn.init.constant_(self.opening.bias, USUAL_OPENING_MM / OPENING_SCALE_MM)

    def _build_lean(self, width: int) -> int:
        base, stream = 16 * width, 6 * width
        self.base_cnn, self.single_stream = strided_cnn(width, base), dense(base, stream, True)
        if self._two_eyes:
            self.joint_stream = dense(2 * base, stream, True)
        self.regression = nn.Sequential(dense((stream + 3) * (1 + self._two_eyes), stream, True), nn.Linear(stream, 2))
        self.evaluation_stream = nn.Sequential(dense(base, stream, True), nn.Linear(stream, 2))
        return stream

    def _build_paper(self, width: int) -> int:
        """Fig. 2. At a width of 64 the layers are 1,000, 500 and 1,506 wide."""
        base, stream = 1000 * width // 64, 500 * width // 64
        layer = partial(dense, normalized=False)

        def streams(*after: tuple[int, int]) -> EachEye:
            return EachEye(lambda: nn.Sequential(pooled_cnn(width, base), *(layer(*sizes) for sizes in after)))

        self.base_cnn = nn.Identity()
        if self._two_eyes:
            self.single_stream, self.joint_eyes = streams((base, stream)), streams((base, stream))
            self.joint_stream, self.regression = layer(2 * stream, stream), nn.Linear(3 * stream + 6, 6)
        else:
            self.single_stream, self.regression = lenet(stream), nn.Linear(stream + 3, 3)
        if self.recipe.variant == Variant.ARE_NET:
            self.evaluation_eyes = streams((base, stream), (stream, stream))
        self.evaluation_stream = nn.Linear(2 * stream, 4)
        # With no normalisation, torch's usual weights let the picture fade out over so many layers.
        for module in self.modules():
            if isinstance(module, nn.Conv2d | nn.Linear) and module not in (self.regression, self.evaluation_stream):
                nn.init.kaiming_normal_(module.weight)
        return stream

    def forward(self, patches: Tensor, head: Tensor) -> Estimate:
        """`patches` (batch, 2, 36, 60) are 0 to 255, unmirrored; `head` (batch, 2, 2) is (pitch, yaw) in each view."""
        if self._mirrored:
            patches = torch.stack([patches[:, 0], patches[:, 1].flip(-1)], 1)
        head = head * self.mirror
        base = self.base_cnn(patches.flatten(0, 1)[:, None] / 127.5 - 1)
        single, poses = self.single_stream(base), 4 * to_direction(head).flatten(0, 1)
        if self._two_eyes:
            pair = with_other_eye if self._lean else side_by_side
            own, joint = single if self._lean else pair(single), self.joint_stream(pair(self.joint_eyes(base)))
            output = self.regression(torch.cat([own, joint, pair(poses)], 1)).float()
        else:
            output = self.regression(torch.cat([single, poses], 1)).float()
        if self._lean:
            gaze = head + 0.3 * output.reshape(-1, 2, 2)
        else:
            gaze = _to_angles(output.reshape(-1, 2, 3) + output.new_tensor([0, 0, 3]))
        merit, log_doubt = self._evaluate(base, single).float().reshape(-1, 2, 2).unbind(2)
        return Estimate(
            gaze=gaze * self.mirror,
            reliability=merit.softmax(1) if self.recipe.variant == Variant.ARE_NET else torch.full_like(merit, 0.5),
            doubt_deg=(torch.zeros_like(merit) if self.recipe.plain else log_doubt).exp() * DOUBT_SCALE_DEG,
            opening_mm=self.opening(single).float().reshape(-1, 2) * OPENING_SCALE_MM,
            features=single.reshape(-1, 2, single.shape[1]),
        )

    def _evaluate(self, base: Tensor, single: Tensor) -> Tensor:
        if self._lean:
            return self.evaluation_stream(base)
        features = self.evaluation_eyes(base) if self.recipe.variant == Variant.ARE_NET else single
        return self.evaluation_stream(side_by_side(features))
