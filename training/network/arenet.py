"""ARE-Net (Cheng, Lu and Zhang, ECCV 2018), at the paper's size or lean enough for a processor.

It is two networks. AR-Net estimates the gaze, and E-Net judges which eye's estimate will be the better:

    single      = features of each eye on its own
    joint       = features of both eyes together
    gaze        = regression(single, joint, head pose)
    reliability = softmax over the two eyes of E-Net's score

The outputs for each eye's expected error and opening are ours. The modules' names are the keys in checkpoints and
exported files, and their order is that of a checkpoint's optimiser state.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from training.network.angles import opposite_to_angles, to_direction
from training.network.layers import EachEye, dense, lenet, pooled_cnn, side_by_side, strided_cnn, with_other_eye
from training.network.recipe import WIDTHS, Preset, Recipe, Variant

# The layers work with numbers of about one, and these give them their units.
MID_GREY = 127.5
POSE_GAIN = 4
"""On the head's unit vector, whose sideways parts are small."""
EYE_TURN_SCALE = 0.3
"""In radians."""
OPENING_SCALE_MM = 10.0
ERROR_SCALE_DEG = 5.0

USUAL_OPENING_MM = 8.0
POSE_SIZE = 3
"""A head pose enters as the unit vector along which the head faces."""


class Estimate(NamedTuple):
    """`models.network.EyeEstimates`, as tensors. The second axis is the left eye and then the right."""

    gaze: Tensor
    """(batch, 2, 2): pitch and yaw in radians, in each eye's view."""
    reliability: Tensor
    """(batch, 2): E-Net's probability that this is the more accurate eye."""
    expected_error_deg: Tensor
    """(batch, 2)"""
    opening_mm: Tensor
    """(batch, 2)"""
    features: Tensor
    """(batch, 2, n): the single-eye features."""


class _Streams(NamedTuple):
    """What a preset's own layers give."""

    single: Tensor
    """(2 × batch, n)"""
    gaze: Tensor
    """(batch, 2, 2), still mirrored wherever the patch was."""
    evaluation: Tensor
    """For each eye in turn, E-Net's score and the log of the expected error."""


class ARENet(nn.Module, ABC):
    """What both presets share: preparing the inputs, and giving the outputs their units. `build_arenet` makes one."""

    mirror: Tensor
    """(2, 2): the signs that turn each eye's pitch and yaw into those of the patch as the layers see it."""

    def __init__(self, recipe: Recipe, mirrors_right_eye: bool) -> None:
        super().__init__()
        self.recipe = recipe
        self._mirrors_right_eye = mirrors_right_eye
        self._joins_eyes = recipe.variant != Variant.SINGLE_EYE
        self._has_e_net = recipe.variant == Variant.ARE_NET
        right_yaw_sign = -1.0 if mirrors_right_eye else 1.0
        self.register_buffer("mirror", torch.tensor([[1.0, 1.0], [1.0, right_yaw_sign]]))

    def forward(self, patches: Tensor, head: Tensor) -> Estimate:
        """Read unmirrored `patches` (batch, 2, 36, 60) from 0 to 255, given the head's angles (batch, 2, 2)."""
        if self._mirrors_right_eye:
            patches = torch.stack([patches[:, 0], patches[:, 1].flip(-1)], 1)
        head = head * self.mirror
        pixels = patches.flatten(0, 1)[:, None] / MID_GREY - 1
        streams = self._run_streams(pixels, head)

        # Under mixed precision the layers give half-precision numbers, which are too coarse for the losses.
        score, log_error = streams.evaluation.float().reshape(-1, 2, 2).unbind(2)
        gaze = streams.gaze * self.mirror
        reliability = score.softmax(1) if self._has_e_net else torch.full_like(score, 0.5)
        if self.recipe.plain:
            log_error = torch.zeros_like(score)  # The paper's losses do not train it.
        return Estimate(
            gaze=gaze,
            reliability=reliability,
            expected_error_deg=log_error.exp() * ERROR_SCALE_DEG,
            opening_mm=self.opening(streams.single).float().reshape(-1, 2) * OPENING_SCALE_MM,
            features=streams.single.reshape(-1, 2, streams.single.shape[1]),
        )

    @abstractmethod
    def _run_streams(self, pixels: Tensor, head: Tensor) -> _Streams:
        """Run the preset's layers on `pixels` (2 × batch, 1, 36, 60) from −1 to 1, and `head` (batch, 2, 2)."""

    def _add_opening_output(self, features: int) -> None:
        self.opening = nn.Linear(features, 1)
        # Filmed datasets do not label the opening. A constant then leaves blinks to the landmarks.
        nn.init.zeros_(self.opening.weight)
        nn.init.constant_(self.opening.bias, USUAL_OPENING_MM / OPENING_SCALE_MM)


class LeanARENet(ARENet):
    """The shipped shape. All streams share one base-CNN, and the right eye is read as a mirrored left one.

    So each pair trains every weight twice. The regression gives the eye's turn from where the head points.
    """

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe, mirrors_right_eye=True)
        base = 16 * recipe.width
        stream = 6 * recipe.width
        self.base_cnn = strided_cnn(recipe.width, base)
        self.single_stream = dense(base, stream, normalized=True)
        regression_inputs = stream + POSE_SIZE
        if self._joins_eyes:
            self.joint_stream = dense(2 * base, stream, normalized=True)
            regression_inputs += stream + POSE_SIZE
        self.regression = nn.Sequential(dense(regression_inputs, stream, normalized=True), nn.Linear(stream, 2))
        self.evaluation_stream = nn.Sequential(dense(base, stream, normalized=True), nn.Linear(stream, 2))
        self._add_opening_output(stream)

    def _run_streams(self, pixels: Tensor, head: Tensor) -> _Streams:
        base = self.base_cnn(pixels)
        single = self.single_stream(base)
        poses = _pose_rows(head)
        if self._joins_eyes:
            joint = self.joint_stream(with_other_eye(base))
            inputs = [single, joint, with_other_eye(poses)]
        else:
            inputs = [single, poses]
        eye_turn = self.regression(torch.cat(inputs, 1)).float()
        gaze = head + EYE_TURN_SCALE * eye_turn.reshape(-1, 2, 2)
        return _Streams(single, gaze, self.evaluation_stream(base))


class PaperARENet(ARENet):
    """The paper's Fig. 2, in which each of six streams has a base-CNN of its own.

    At a width of 64 a base-CNN gives 1,000 features, a stream 500, and the regression takes 1,506. It gives a vector
    for each eye.
    """

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe, mirrors_right_eye=recipe.variant == Variant.SINGLE_EYE)
        base = 1000 * recipe.width // WIDTHS[Preset.PAPER]
        stream = 500 * recipe.width // WIDTHS[Preset.PAPER]

        def regression_stream() -> nn.Sequential:
            return nn.Sequential(pooled_cnn(recipe.width, base), dense(base, stream, normalized=False))

        def evaluation_stream() -> nn.Sequential:
            return regression_stream().append(dense(stream, stream, normalized=False))

        # Only some variants have these two, but they keep their places at the start of the modules' order.
        self.joint_eyes: nn.Module = nn.Identity()
        self.evaluation_eyes: nn.Module = nn.Identity()
        if self._joins_eyes:
            self.single_stream: nn.Module = EachEye(regression_stream)
            self.joint_eyes = EachEye(regression_stream)
            self.joint_stream = dense(2 * stream, stream, normalized=False)
            self.regression = nn.Linear(3 * stream + 2 * POSE_SIZE, 6)
        else:
            self.single_stream = lenet(stream)
            self.regression = nn.Linear(stream + POSE_SIZE, 3)
        if self._has_e_net:
            self.evaluation_eyes = EachEye(evaluation_stream)
        self.evaluation_stream = nn.Linear(2 * stream, 4)
        self._initialize_hidden_layers()
        self._add_opening_output(stream)

    def _initialize_hidden_layers(self) -> None:
        """He's weights. With no normalisation, torch's usual ones let the picture fade out over so many layers."""
        for module in self.modules():
            is_output = module in (self.regression, self.evaluation_stream)
            if isinstance(module, nn.Conv2d | nn.Linear) and not is_output:
                nn.init.kaiming_normal_(module.weight)

    def _run_streams(self, pixels: Tensor, head: Tensor) -> _Streams:
        single = self.single_stream(pixels)
        poses = _pose_rows(head)
        if self._joins_eyes:
            both_singles = side_by_side(single)
            joint = self.joint_stream(side_by_side(self.joint_eyes(pixels)))
            inputs = [both_singles, joint, side_by_side(poses)]
        else:
            inputs = [single, poses]
        vectors = self.regression(torch.cat(inputs, 1)).float()
        # With this added, an output of zero looks into the camera.
        gaze = opposite_to_angles(vectors.reshape(-1, 2, 3) + vectors.new_tensor([0, 0, 3]))
        judged = self.evaluation_eyes(pixels) if self._has_e_net else single
        return _Streams(single, gaze, self.evaluation_stream(side_by_side(judged)))


def build_arenet(recipe: Recipe) -> ARENet:
    """A network of the recipe's shape, with random weights."""
    return LeanARENet(recipe) if recipe.preset == Preset.LEAN else PaperARENet(recipe)


def _pose_rows(head: Tensor) -> Tensor:
    """The head's angles (batch, 2, 2) as the regression takes them (2 × batch, 3)."""
    return POSE_GAIN * to_direction(head).flatten(0, 1)
