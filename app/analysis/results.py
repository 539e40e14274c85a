"""A study's results, from which the window, the report and every export format all draw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from app.analysis.area_results import AreaResult, measure_areas
from app.analysis.catalogue import Catalogue
from app.analysis.flags import MEANINGS, Flag, first_few
from app.analysis.quality import Quality, measure_quality
from app.analysis.trials import Shown, by_stimulus, cut_into_trials
from app.analysis.viewings import (
    AnalysedRecording,
    Viewing,
    by_participant,
    by_participant_and_condition,
    flag_viewings,
    whole_screen,
)
from app.storage.names import unique
from app.study.stimulus import Stimulus

if TYPE_CHECKING:  # These load shapely, which most export formats do not need.
    from app.analysis.areas import Area
    from app.analysis.placement import Placed, Placement


class Results:
    """What some recordings and areas of interest show. Each part is worked out when it is first asked for."""

    def __init__(
        self,
        analysed: Sequence[AnalysedRecording],
        catalogue: Catalogue | None = None,
        opening_notes: Sequence[str] = (),
    ) -> None:
        """The `catalogue` is needed if the study has other recordings than these."""
        self.analysed = analysed
        self.catalogue = catalogue or Catalogue(each.recording for each in analysed)
        self.opening_notes = opening_notes
        """What the user must be told of how the study was read, such as which recordings were left out."""
        self.areas: Sequence[Area] = ()
        self._placement: Placement | None = None
        self._area_results: dict[Stimulus, list[AreaResult]] = {}

    def with_areas(self, areas: Sequence[Area]) -> Results:
        """The results of the same recordings with other areas. What does not depend on areas is carried over."""
        from app.analysis.placement import Placement

        changed = copy(self)
        changed.areas = areas
        changed._placement = Placement(areas, self.catalogue)
        changed._area_results = {}
        return changed

    def with_recordings(self, analysed: Sequence[AnalysedRecording]) -> Results:
        """The results of others of the study's recordings. Every stimulus keeps its name and its areas."""
        changed = Results(analysed, self.catalogue, self.opening_notes)
        changed.areas = self.areas
        changed._placement = self._placement
        return changed

    @property
    def participants(self) -> list[str]:
        """Each participant's name once, in the order of the recordings."""
        return list(dict.fromkeys(each.participant for each in self.analysed))

    @cached_property
    def trials(self) -> list[Shown]:
        """Everyone's trials, instructions and questions included, in order of time."""
        return cut_into_trials(self.analysed, self.catalogue)

    @cached_property
    def viewings(self) -> dict[Stimulus, list[Viewing]]:
        """Everyone's viewings of each stimulus, with the stimuli in order of name."""
        return by_stimulus(self.trials)

    @cached_property
    def qualities(self) -> list[Quality]:
        """The data quality of each recording."""
        return [measure_quality(each) for each in self.analysed]

    @cached_property
    def flags(self) -> dict[str, tuple[Flag, ...]]:
        """Each participant's flags, over all of their recordings."""
        wholes = by_participant(whole_screen(each) for each in self.analysed)
        return {participant: flag_viewings(own_viewings) for participant, own_viewings in wholes.items()}

    def flags_on(self, stimulus: Stimulus) -> dict[str, tuple[Flag, ...]]:
        """The flags of each participant who was shown a stimulus, over their viewings of it."""
        everyones = by_participant(self.viewings[stimulus])
        return {participant: flag_viewings(own_viewings) for participant, own_viewings in everyones.items()}

    def placed_on(self, stimulus: Stimulus) -> list[Placed]:
        """The areas that belong to one stimulus, each also as its file has it."""
        return self._placement.on(stimulus) if self._placement else []

    def areas_on(self, stimulus: Stimulus) -> list[Area]:
        """The areas of one stimulus, in its pixels: those `placed_on` it, and then any images that are side by side."""
        areas = [placed.area for placed in self.placed_on(stimulus)]
        planned = self.viewings[stimulus][0].trial.planned if stimulus in self.viewings else None
        if planned and planned.panels:
            from app.analysis.areas import Area

            taken = {area.name.casefold() for area in areas}
            for panel in planned.panels:
                corners_px = np.array(panel.box_px, float).reshape(2, 2)
                areas.append(Area(stimulus.name, unique(panel.name, taken), [corners_px]))
        return areas

    def area_results(self, stimulus: Stimulus) -> list[AreaResult]:
        """A result for each participant who was shown a stimulus, in each condition and each of its areas."""
        if stimulus not in self._area_results:
            areas = self.areas_on(stimulus)
            everyones = by_participant_and_condition(self.viewings[stimulus]) if areas else []
            self._area_results[stimulus] = [
                result for own_viewings in everyones for result in measure_areas(stimulus, areas, own_viewings)
            ]
        return self._area_results[stimulus]

    def notes(self) -> list[str]:
        """All that someone must know before trusting these results, a sentence or two at a time."""
        notes = [*self.opening_notes, *self._flag_notes]
        if self._placement:
            notes += self._placement.homeless_notes
        for stimulus in self.viewings:
            notes += self.catalogue.notes_on(stimulus)
            if self._placement:
                notes += self._placement.notes_on(stimulus)
        return notes

    @cached_property
    def _flag_notes(self) -> list[str]:
        """A sentence for each flag. It names the stimuli too, for someone who has the flag only on those."""
        stimuli: dict[tuple[Flag, str], list[str]] = defaultdict(list)
        for stimulus in self.viewings:
            for participant, own_flags in self.flags_on(stimulus).items():
                for flag in own_flags:
                    stimuli[flag, participant].append(stimulus.name)

        def concerned(flag: Flag) -> Iterator[str]:
            for participant, own_flags in self.flags.items():
                if flag in own_flags:
                    yield participant
                elif (flag, participant) in stimuli:
                    yield f"{participant} (on {first_few(stimuli[flag, participant])})"

        listed = {flag: ", ".join(concerned(flag)) for flag in Flag}
        return [f"{MEANINGS[flag]}: {people}." for flag, people in listed.items() if people]
