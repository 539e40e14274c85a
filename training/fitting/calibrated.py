"""Losses for the error that is left after a calibration, which is the one that users live with.

Neither is in the paper. Both take groups of frames of one person. A residual is the estimate less the truth, and
`weights` (people, frames) are 0 for frames with shut eyes and otherwise 1.
"""

import torch
from torch import Tensor

from training.fitting.losses import EPSILON

OFFSET_VARIANCE = 0.01
GAIN_VARIANCE = 0.01
FEATURE_VARIANCE = 0.0006
NOISE_VARIANCE = 0.0006
"""These four make up the covariance of a person's residuals, in square radians."""


def within_person_loss(residuals: Tensor, weights: Tensor) -> Tensor:
    """The mean distance of residuals (people, frames, 2 eyes, 2 angles) from their own person's and eye's mean."""
    by_frame = weights[..., None, None]
    offsets = (residuals * by_frame).sum(1, keepdim=True) / by_frame.sum(1, keepdim=True).clamp(min=EPSILON)
    return _mean_length(residuals - offsets, weights)


def left_out_loss(residuals: Tensor, gaze: Tensor, features: Tensor, weights: Tensor) -> Tensor:
    """The mean error of each frame after a calibration on its person's other frames.

    That calibration is a Gaussian process like the app's refinement, with an offset, a gain on the `gaze`, and a trend
    along the `features` (people, frames, 2 eyes, n). So the network also learns features that explain its own errors.
    """
    gaze = gaze.detach().flatten(2)
    features = features.float().flatten(2)
    features = features - features.mean(1, keepdim=True)
    features = features / (features.square().sum(2).mean(1) + EPSILON).sqrt()[:, None, None]
    covariance = (
        OFFSET_VARIANCE
        + GAIN_VARIANCE * gaze @ gaze.mT
        + FEATURE_VARIANCE * features @ features.mT
        + torch.diag_embed(NOISE_VARIANCE + 1 - weights)  # A frame with shut eyes is so noisy that it tells nothing.
    )
    # One inverse leaves out each frame in turn (Rasmussen and Williams, Gaussian Processes, Eq. 5.12).
    precision = covariance.inverse()
    errors = precision @ residuals.flatten(2) / precision.diagonal(dim1=1, dim2=2)[..., None]
    return _mean_length(errors.reshape(residuals.shape), weights)


def _mean_length(errors: Tensor, weights: Tensor) -> Tensor:
    lengths = (errors.square().sum(-1) + EPSILON).sqrt()
    return (lengths * weights[..., None]).mean()
