"""Everything that decides a training run, apart from its data."""

from enum import StrEnum

from pydantic import BaseModel


class Preset(StrEnum):
    LEAN = "lean"
    PAPER = "paper"


class Variant(StrEnum):
    SINGLE_EYE = "single-eye"
    AR_NET = "ar-net"
    ARE_NET = "are-net"


WIDTHS = {Preset.LEAN: 24, Preset.PAPER: 64}


class Recipe(BaseModel, frozen=True):
    """The defaults made the shipped weights."""

    preset: Preset = Preset.LEAN
    variant: Variant = Variant.ARE_NET
    width: int = WIDTHS[Preset.LEAN]
    """Channels of the first convolution. Every other layer scales with it."""
    steps: int = 10000
    groups: int = 32
    """Of four frames of one person, in each process's batch."""
    seed: int = 0
    plain: bool = False
    """Whether to use the paper's losses alone."""
    fine_tuning: bool = False


DEFAULT = Recipe()
