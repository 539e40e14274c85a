"""A study's results, from which the window, the report and every export format all draw."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from app.analysis.area_results import AreaResult, measure_area
from app.analysis.quality import Quality, measure_quality
from app.analysis.viewings import AnalysedRecording, Viewing, by_participant, by_stimulus
from app.study.stimulus import Stimulus

if TYPE_CHECKING:
    from app.analysis.areas import Area  # It loads shapely, which most export formats do not need.


class Results:
    """What some recordings and areas of interest show. Each part is worked out when it is first asked for."""

    def __init__(self, analysed: Sequence[AnalysedRecording], areas: Sequence[Area] = ()) -> None:
        self.analysed = analysed
        self.areas = areas
        self._area_results: dict[Stimulus, list[AreaResult]] = {}

    def with_areas(self, areas: Sequence[Area]) -> Results:
        """The results of the same recordings with other areas. What does not depend on areas is carried over."""
        changed = Results(self.analysed, areas)
        changed.viewings = self.viewings
        changed.qualities = self.qualities
        return changed

    @property
    def participants(self) -> list[str]:
        """Each participant's name once, in the order of the recordings."""
        return list(dict.fromkeys(each.participant for each in self.analysed))

    @cached_property
    def viewings(self) -> dict[Stimulus, list[Viewing]]:
        """Everyone's viewings of each stimulus, with the stimuli in order of name."""
        return by_stimulus(self.analysed)

    @cached_property
    def qualities(self) -> list[Quality]:
        """The data quality of each recording."""
        return [measure_quality(each) for each in self.analysed]

    def areas_on(self, stimulus: Stimulus) -> list[Area]:
        """The areas that belong to one stimulus."""
        return [area for area in self.areas if area.is_on(stimulus)]

    def area_results(self, stimulus: Stimulus) -> list[AreaResult]:
        """A result for each participant who was shown a stimulus, and each of its areas."""
        if stimulus not in self._area_results:
            areas = self.areas_on(stimulus)
            self._area_results[stimulus] = [
                measure_area(stimulus, area, own_viewings)
                for own_viewings in by_participant(self.viewings[stimulus]).values()
                for area in areas
            ]
        return self._area_results[stimulus]

    def unshown_warnings(self) -> list[str]:
        """A sentence for each stimulus that has areas but that no recording showed, as after a slip in typing."""
        one_area_of_each = {area.stimulus: area for area in self.areas}
        return [
            f"The areas file names “{name}”, which none of these recordings showed."
            for name, area in one_area_of_each.items()
            if not any(area.is_on(stimulus) for stimulus in self.viewings)
        ]
