"""Puts each area of interest on the stimulus that it was made for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.analysis.areas import Area
from app.analysis.catalogue import Catalogue, stem
from app.storage.names import comparable, unique
from app.study.stimulus import Stimulus
from models.geometry import Array

MIN_SHARE_ON_IMAGE = 0.5
"""An area may overhang an edge, to catch looks that miss. One that is mostly beyond it was probably mistyped."""
_NUMBER_AFTER_NAME = re.compile(r" \(\d+\)$")


class Placed(NamedTuple):
    """An area on one stimulus."""

    area: Area
    """In that stimulus's pixels, and with a name that no other area on it has."""
    as_written: Area
    scale: Array
    """(2,): from the pixels in which it is written to the stimulus's."""


class Placement:
    """Where some areas belong among a study's stimuli. It does not depend on whose recordings are included."""

    def __init__(self, areas: Iterable[Area], catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._editions_by_name = cache(self._index_by_name)
        self._editions_by_copy = defaultdict(list)
        for edition in catalogue.numbered_names():
            self._editions_by_copy[edition.file].append(edition)

        self._placed: dict[Stimulus, list[Placed]] = defaultdict(list)
        self._shapes_by_name: dict[tuple[Stimulus, str], list[Area]] = defaultdict(list)
        self._taken_names: dict[Stimulus, set[str]] = defaultdict(set)
        homeless = []
        for area in areas:
            editions = self._find_editions(area)
            for edition in editions:
                self._place(area, edition)
            if not editions:
                homeless.append(area)
        self.homeless_notes = list(dict.fromkeys(map(self._describe_homeless, homeless)))
        """A sentence for each stimulus that has areas but that no recording showed, as after a slip in typing."""

    def on(self, stimulus: Stimulus) -> list[Placed]:
        """The areas that belong to one stimulus."""
        return self._placed.get(stimulus, [])

    def notes_on(self, stimulus: Stimulus) -> Iterator[str]:
        """A sentence for each of a stimulus's areas that may not be what its author meant."""
        for area, as_written, _ in self.on(stimulus):
            subject = f"“{as_written.name}” of “{stimulus.name}”"
            image = f"the image, which has {stimulus.width_px}×{stimulus.height_px} pixels"
            share = area.share_on(stimulus)
            if share == 0:
                yield f"{subject} lies outside {image}, so it is not measured."
            elif share < MIN_SHARE_ON_IMAGE:
                yield f"{subject} lies mostly outside {image}."
            if area.name != as_written.name:
                yield f"{subject} is given again with other corners, in {area.source}. That one is “{area.name}”."
            if area.were_shapes_guessed:
                yield f"{subject} was read as {len(area.shapes_px)} shapes. If that is wrong, give a shape_number."

    def _find_editions(self, area: Area) -> list[Stimulus]:
        """A drawn area goes to its own picture. A typed one goes by the names in its own study, and then in any."""
        if area.image_copy:
            if area.image_copy not in self._editions_by_copy:
                return []
            name = comparable(_NUMBER_AFTER_NAME.sub("", area.stimulus))
            drawn_on = [each for each in self._editions_by_copy[area.image_copy] if comparable(each.name) == name]
            if drawn_on:
                return drawn_on
        name = comparable(area.stimulus)
        return self._editions_by_name(area.source).get(name) or self._editions_by_name(None).get(name, [])

    def _index_by_name(self, areas_file: Path | None) -> dict[str, list[Stimulus]]:
        """The editions that each name may mean in a file, where the suffix may be left out."""
        study = areas_file.parent.resolve() if areas_file else None
        editions = defaultdict(list)
        for edition, name in self._catalogue.numbered_names(within=study).items():
            number = name.removeprefix(edition.name)
            for spelling in {comparable(name), comparable(stem(edition.name) + number)}:
                editions[spelling].append(edition)
        return editions

    def _place(self, as_written: Area, edition: Stimulus) -> None:
        """The same area from two studies' files counts once."""
        stimulus = self._catalogue.stimulus_of(edition)
        scale = stimulus.size_px / edition.size_px
        area = as_written.scaled(scale)
        namesakes = self._shapes_by_name[stimulus, comparable(area.name)]
        if any(_have_same_shapes(area, other) for other in namesakes):
            return
        namesakes.append(area)
        name = unique(area.name, self._taken_names[stimulus])
        self._placed[stimulus].append(Placed(replace(area, name=name), as_written, scale))

    def _describe_homeless(self, area: Area) -> str:
        if area.image_copy and comparable(area.stimulus) in self._editions_by_name(None):
            return (
                f"Areas of “{area.stimulus}” were drawn on a picture that none of these recordings showed. "
                "To use them on the one that was, empty their image_copy cells in the areas file."
            )
        return f"The areas file names “{area.stimulus}”, which none of these recordings showed."


def _have_same_shapes(first: Area, second: Area) -> bool:
    first_px = np.concatenate(first.outlines_px)
    second_px = np.concatenate(second.outlines_px)
    return first_px.shape == second_px.shape and np.allclose(first_px, second_px, rtol=0, atol=0.5)
