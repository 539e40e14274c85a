"""What recording.json says of a study's trials: their order, and each as it was designed at the time."""

from typing import Self

from pydantic import BaseModel, model_validator

MAX_PANELS = 4


class Panel(BaseModel, frozen=True):
    """One of the images that a trial shows side by side."""

    name: str
    box_px: tuple[int, int, int, int]
    """Its left, top, right and bottom in the stimulus, which has the images in the design's order."""
    shown_in: int
    """The cell of the screen that this participant saw it in, from 0 in reading order."""


class PlannedTrial(BaseModel, frozen=True):
    """A trial that a recording was to show."""

    number: int
    """Its place in this participant's order, from 1. The events of the trial carry it."""
    id: str
    """Its name, numbered if the design has that name more than once."""
    kind: str
    seconds: float | None = None
    block: str = ""
    about: str = ""
    """For a question, the stimulus that it followed."""
    columns: dict[str, str] = {}
    """The researcher's own, other than `condition`."""
    panels: tuple[Panel, ...] = ()

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        cells = sorted(panel.shown_in for panel in self.panels)
        if cells != list(range(len(cells))) or len(cells) > MAX_PANELS:
            raise ValueError("Each image has a cell of its own.")
        return self


class RunInfo(BaseModel, frozen=True):
    """One participant's way through a study. If they went on after a break, it is in two recordings with one seed."""

    seed: int
    """Of the shuffle."""
    rotation: int
    """How far the images that are side by side were moved on, to counterbalance their sides."""
    trials: tuple[PlannedTrial, ...] = ()
    """Those that were left when this recording began."""
