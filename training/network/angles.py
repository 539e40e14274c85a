"""The conversions of `models.geometry`, in torch so that gradients pass through them."""

import torch
from torch import Tensor


def to_direction(angles: Tensor) -> Tensor:
    """(pitch, yaw) in radians (..., 2) to unit vectors (..., 3). Zero looks into the camera."""
    pitch, yaw = angles.unbind(-1)
    return -torch.stack([pitch.cos() * yaw.sin(), pitch.sin(), pitch.cos() * yaw.cos()], -1)


def opposite_to_angles(vectors: Tensor) -> Tensor:
    """The (pitch, yaw) in radians (..., 2) of gazes that point opposite to `vectors` (..., 3)."""
    x, y, z = vectors.unbind(-1)
    pitch = y.atan2((x * x + z * z).sqrt())
    yaw = x.atan2(z)
    return torch.stack([pitch, yaw], -1)
