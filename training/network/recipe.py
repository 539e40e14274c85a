"""Everything that decides a network's shape and its training, apart from the data.

Checkpoints and exported files store the recipe, so that the network can be rebuilt from either.
"""

from enum import StrEnum

from pydantic import BaseModel


class Preset(StrEnum):
    """The layers: those of the shipped network, or those of Cheng et al. 2018."""

    LEAN = "lean"
    PAPER = "paper"


class Variant(StrEnum):
    """The networks that the paper compares. Each adds to the one before."""

    SINGLE_EYE = "single-eye"
    """Each eye is read on its own."""
    AR_NET = "ar-net"
    """Both eyes are read together, and the loss favours the more accurate one."""
    ARE_NET = "are-net"
    """E-Net also learns which eye that is, and steers the loss."""


WIDTHS = {Preset.LEAN: 24, Preset.PAPER: 64}
"""Each preset's usual width."""


class Recipe(BaseModel, frozen=True):
    """One training run."""

    preset: Preset = Preset.LEAN
    variant: Variant = Variant.ARE_NET
    width: int = WIDTHS[Preset.LEAN]
    """The channels of the first convolution. Every other layer scales with it."""
    steps: int = 10000
    groups: int = 16
    """How many groups, each of eight frames of one person, are in each process's batch."""
    seed: int = 0
    plain: bool = False
    """Whether to use the paper's losses alone."""
    fine_tuning: bool = False
    """Whether the run starts from trained weights, which it then changes gently."""
    fine_tuning_rate: float = 0.1
    """As a share of the usual rate."""


DEFAULT = Recipe()
