"""One participant's trials, in their order and ready to be shown. Importing this loads nothing slow."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from app.storage.run_info import PlannedTrial, RunInfo
    from app.study.design import Trial
    from app.study.stimulus import Stimulus
    from calibration.screen import Screen


class Clip(NamedTuple):
    """A video that has been decoded from end to end."""

    path: Path
    length_ms: float
    sound: Path | None
    """Its samples, as `Sound` plays them."""


class Material(NamedTuple):
    """What a trial shows. Text, questions and the desktop have the screen's size, and no picture."""

    stimulus: Stimulus
    clip: Clip | None = None
    boxes_px: tuple[tuple[int, int, int, int], ...] = ()
    """Of images that are side by side, in the stimulus."""


class Turn(NamedTuple):
    """One trial of a run."""

    trial: Trial
    material: Material
    planned: PlannedTrial
    """What the recording says of it."""


@dataclass(frozen=True, eq=False)
class Run:
    """The trials that one recording is to show, and the screen that they were made ready for."""

    turns: list[Turn]
    info: RunInfo
    screen: Screen
