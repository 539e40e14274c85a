"""What recording.json says of a study's trials: their order, and each as it was designed at the time."""

from contextlib import suppress
from pathlib import Path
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


class VideoFile(BaseModel, frozen=True):
    """The video that a trial showed. A study keeps one copy of it for all of its recordings."""

    name: str
    """Its path within a `stimuli` folder, with forward slashes."""
    size_bytes: int
    """Tells it from another video that has since been given its name."""

    def find_in(self, stimuli: Path) -> Path | None:
        """The file, if it is in this folder and has its size. A name or a link that leads outside finds nothing."""
        name = Path(self.name)
        if name.anchor or ".." in name.parts:
            return None
        path = stimuli / name
        with suppress(OSError, ValueError):  # A recording from elsewhere may give a name that no file can have.
            is_inside = path.resolve().is_relative_to(stimuli.resolve())
            if is_inside and path.is_file() and path.stat().st_size == self.size_bytes:
                return path
        return None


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
    video: VideoFile | None = None
    """None for other kinds of trial, and in a recording that does not say which video it showed."""

    def find_video(self, recording_folder: Path) -> Path | None:
        """The video that this trial showed, from `stimuli` in the recording's folder or in one of the two above it."""
        from app.storage.recording import STIMULI_FOLDER  # That module imports this one.

        if self.video is None:
            return None
        own_folder = recording_folder.resolve()
        for folder in (own_folder, *own_folder.parents[:2]):
            if path := self.video.find_in(folder / STIMULI_FOLDER):
                return path
        return None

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
