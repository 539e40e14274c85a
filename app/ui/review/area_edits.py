"""The changes that a user can make to the areas of the stimulus on show. Each is saved at once, and can be undone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from app.analysis.areas import Area, KeyFrame
from app.analysis.areas_file import change_areas, read_areas
from app.analysis.placement import Placed
from app.storage.names import comparable, single_spaced, unique
from app.study.stimulus import Stimulus
from app.ui.review.history import Edit
from app.ui.review.player import SAME_KEY_FRAME_MS
from models.errors import UserError
from models.geometry import Array

if TYPE_CHECKING:
    from app.ui.review.model import ReviewModel


class AreaEdits:
    """An area is known by its row among the model's `shown_areas`. Each method may raise `UserError` or `OSError`."""

    def __init__(self, model: ReviewModel, files: Iterable[Path], file_for_new_areas: Path) -> None:
        self._model = model
        self._areas_by_file: dict[Path, list[Area]] = {path: [] for path in files}
        self._file_for_new_areas = file_for_new_areas

    def load(self) -> None:
        """Read the study's areas, if it has any."""
        for path in self._areas_by_file:
            self._areas_by_file[path] = read_areas(path)
        self._use_areas()

    def add(self, corners_px: Sequence[tuple[float, float]], time_ms: float) -> int:
        """Add an area in whole pixels, under a name such as "Area 3". Gives its row."""
        others = self._model.shown_areas()
        name = unique(f"Area {len(others) + 1}", taken={area.name.casefold() for area in others})
        area = self._new_area(self._stimulus, Area("", name, [np.round(corners_px)]))
        if self._model.has_key_frames:
            area = area.with_key_frames([KeyFrame(time_ms, area.shapes_px)])
        self._edit("draw an area", remove=[], add=[area])
        return [each.name for each in self._model.shown_areas()].index(name)

    def rename(self, row: int, name: str) -> None:
        """Give an area a name that no other on its stimulus has."""
        others = [area for other_row, area in enumerate(self._model.shown_areas()) if other_row != row]
        if any(comparable(area.name) == comparable(name) for area in others):
            raise UserError(f"The area “{name}” exists already.")
        area = self._placed(row).as_written
        self._edit("rename an area", remove=[area], add=[replace(area, name=single_spaced(name))])

    def group(self, rows: Sequence[int], name: str) -> None:
        """Put areas in a group or, with an empty name, in none."""
        areas = [self._placed(row).as_written for row in rows]
        self._edit("group areas", remove=areas, add=[replace(area, group=single_spaced(name)) for area in areas])

    def remove(self, rows: Sequence[int]) -> None:
        """Delete areas."""
        self._edit("delete areas", remove=[self._placed(row).as_written for row in rows], add=[])

    def reshape(self, row: int, shapes_px: list[Array], time_ms: float) -> None:
        """Give an area new corners. On a video they are a key frame."""
        _, area, scale = self._placed(row)
        written_px = [np.round(corners_px / scale) for corners_px in shapes_px]
        if self._model.has_key_frames or area.moves:
            changed = area.with_key_frames([*_other_key_frames(area, time_ms), KeyFrame(time_ms, written_px)])
        else:
            changed = replace(area, shapes_px=written_px, key_frames=())
        self._edit("move an area", remove=[area], add=[changed])

    def toggle_key_frame(self, row: int, time_ms: float) -> None:
        """Remove an area's key frame at this time or, if it has none, hold the area where it is then."""
        placed, area, _ = self._placed(row)
        others = _other_key_frames(area, time_ms)
        if len(others) == len(area.key_frames):
            self.reshape(row, placed.at(time_ms).shapes_px, time_ms)
        else:
            changed = area.with_key_frames(others) if others else replace(area, key_frames=())
            self._edit("remove a key frame", remove=[area], add=[changed])

    def copy(self, rows: Sequence[int], names: Sequence[str], time_ms: float) -> str:
        """Copy areas to the stimuli of these names, scaled to each. Gives a sentence on what became of them."""
        results = self._model.results
        areas = [self._placed(row).area for row in rows]
        wanted = set(names)
        targets = [stimulus for stimulus in results.viewings if stimulus.name in wanted]
        copies = []
        for target in targets:
            taken = {comparable(area.name) for area in results.areas_on(target)}
            is_video = results.viewings[target][0].footage is not None and target not in results.stretches
            for area in areas:
                if comparable(area.name) not in taken:
                    source = area if is_video else replace(area.at(time_ms), key_frames=())
                    copies.append(self._new_area(target, source.scaled(target.size_px / self._stimulus.size_px)))
        if copies:
            self._edit("copy areas", remove=[], add=copies)
        skipped = len(targets) * len(areas) - len(copies)
        return f"Copies made: {len(copies)}." + (f" Already there by name, and kept: {skipped}." if skipped else "")

    @property
    def _stimulus(self) -> Stimulus:
        assert self._model.stimulus, "Only a stimulus that is shown has areas."
        return self._model.stimulus

    def _placed(self, row: int) -> Placed:
        placed = self._model.results.placed_on(self._stimulus)
        if row >= len(placed):
            raise UserError("Each image that is shown side by side is an area by itself, under its file's name.")
        return placed[row]

    def _new_area(self, stimulus: Stimulus, area: Area) -> Area:
        return replace(area, stimulus=stimulus.name, image_copy=stimulus.file, source=self._file_for_new_areas)

    def _edit(self, description: str, remove: Sequence[Area], add: Sequence[Area]) -> None:
        self._model.history.make(Edit(description, partial(self._save, remove, add), partial(self._save, add, remove)))

    def _save(self, remove: Sequence[Area], add: Sequence[Area]) -> None:
        removed = _by_file(remove)
        added = _by_file(add)
        try:
            for path in {*removed, *added}:
                self._areas_by_file[path] = change_areas(path, removed[path], added[path])
        finally:
            self._use_areas()

    def _use_areas(self) -> None:
        """The files are taken in the same order as the commands take them."""
        areas = [area for path in sorted(self._areas_by_file) for area in self._areas_by_file[path]]
        self._model.results = self._model.results.with_areas(areas)


def _other_key_frames(area: Area, time_ms: float) -> list[KeyFrame]:
    return [each for each in area.key_frames if abs(each.time_ms - time_ms) > SAME_KEY_FRAME_MS]


def _by_file(areas: Iterable[Area]) -> dict[Path, list[Area]]:
    by_file = defaultdict(list)
    for area in areas:
        assert area.source, "Every area that is edited has a file."
        by_file[area.source].append(area)
    return by_file
