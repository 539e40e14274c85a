"""A study's results, from which the window, the report and every export format all draw."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from app.analysis.area_results import AreaResult, join_viewings
from app.analysis.catalogue import Catalogue
from app.analysis.everyone import Everyone
from app.analysis.exclusion import LeftOut, apply_rules, describe_left_out, list_left_out
from app.analysis.factors import CONDITION, NO_LEVEL, Factors
from app.analysis.flags import MEANINGS, Flag, first_few
from app.analysis.looks import Looks, Subset
from app.analysis.quality import Quality
from app.analysis.rules import Rules
from app.analysis.trials import Shown, by_stimulus, without_broken_off
from app.analysis.viewings import AnalysedRecording, Viewing, by_participant, flag_viewings
from app.storage.names import unique
from app.storage.recording import Recording
from app.study.kinds import Kind
from app.study.stimulus import Stimulus

if TYPE_CHECKING:  # These load shapely or SciPy, which most export formats do not need.
    from app.analysis.areas import Area
    from app.analysis.findings import Findings
    from app.analysis.groups import Region
    from app.analysis.placement import Placed, Placement


class Choices(NamedTuple):
    """How a researcher wants the trials sifted and compared."""

    rules: Rules = Rules()
    factor: str = CONDITION
    """What the findings compare."""
    hidden: frozenset[tuple[str, str]] = frozenset()
    """Each factor and level whose trials are filtered out."""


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
        self.opening_notes = opening_notes
        """What the user must be told of how the study was read, such as which recordings were left out."""
        self.choices = Choices()
        self.areas: Sequence[Area] = ()
        self.everyone = Everyone(analysed, catalogue or Catalogue(each.recording for each in analysed))
        self._placement: Placement | None = None
        self._subsets: dict[Stimulus, Subset] = {}
        self._forget_areas()

    def with_areas(self, areas: Sequence[Area]) -> Results:
        """The results of the same recordings with other areas. What does not depend on areas is carried over."""
        from app.analysis.placement import Placement

        changed = copy(self)
        changed.areas = areas
        changed._placement = Placement(areas, self.catalogue)
        changed._forget_areas()
        return changed

    def with_recordings(self, analysed: Sequence[AnalysedRecording]) -> Results:
        """The results of others of the study's recordings. Every stimulus keeps its name and its areas."""
        changed = self.with_choices(self.choices)
        changed.analysed = analysed
        return changed

    def with_choices(self, choices: Choices) -> Results:
        """The results of the same recordings under other rules, or filtered or compared in another way."""
        changed = copy(self)
        for name, member in vars(Results).items():
            if isinstance(member, cached_property):
                vars(changed).pop(name, None)
        changed.choices = choices
        changed._subsets = {}
        changed._forget_areas()
        return changed

    def with_stretches(self, recording: Recording) -> Results:
        """The results once this recording, whose stretches have changed, has taken the place of its old self."""
        changed = self.with_recordings([each.with_renewed(recording) for each in self.analysed])
        changed.everyone = self.everyone.with_stretches(recording)
        return changed.with_areas(self.areas)

    @property
    def catalogue(self) -> Catalogue:
        """The stimuli of the whole study."""
        return self.everyone.catalogue

    @property
    def factors(self) -> Factors:
        """What the whole study can be filtered and compared by."""
        return self.everyone.factors

    @property
    def participants(self) -> list[str]:
        """Each participant's name once, in the order of the recordings."""
        return list(dict.fromkeys(each.participant for each in self.analysed))

    @cached_property
    def trials(self) -> list[Shown]:
        """Everyone's trials, instructions and questions included, in order of time. The rules only mark them."""
        trials = self._judged_trials
        for factor, level in self.choices.hidden:
            trials = [shown for shown in trials if self.factors.level_of(shown.viewing, factor) != level]
        return trials

    @cached_property
    def left_out(self) -> list[LeftOut]:
        """Whom and what the rules leave out. A filter makes no difference to that."""
        return list_left_out(self._judged_trials)

    @property
    def wholly_left_out(self) -> set[str]:
        """The participants whom the rules leave no trial at all."""
        return {each.participant for each in self.left_out if each.is_wholly_out}

    @cached_property
    def viewings(self) -> dict[Stimulus, list[Viewing]]:
        """Everyone's viewings of each stimulus, with the stimuli in order of name."""
        return by_stimulus(self.trials)

    @cached_property
    def stretches(self) -> set[Stimulus]:
        """The stimuli that are stretches."""
        return {shown.stimulus for shown in self.trials if shown.is_stretch}

    @property
    def presented(self) -> list[Stimulus]:
        """The stimuli that are worth a picture. A screenshot is a frame of its task's replay, unless it has areas."""
        screenshots = {shown.stimulus for shown in self.trials if shown.is_screenshot}
        return [stimulus for stimulus in self.viewings if stimulus not in screenshots or self.placed_on(stimulus)]

    def pictured(self, stimulus: Stimulus) -> list[Viewing]:
        """The viewings that a picture pools: those that the rules keep or, if they keep none, all of them."""
        viewings = self.viewings[stimulus]
        return [viewing for viewing in viewings if not viewing.excluded] or viewings

    @property
    def qualities(self) -> list[Quality]:
        """The data quality of each recording."""
        return list(map(self.everyone.quality_of, self.analysed))

    @cached_property
    def flags(self) -> dict[str, tuple[Flag, ...]]:
        """Each participant's flags, over all of their recordings."""
        return _flag_each_participant(map(self.everyone.whole_of, self.analysed))

    def flags_on(self, stimulus: Stimulus) -> dict[str, tuple[Flag, ...]]:
        """The flags of each participant who was shown a stimulus, over their viewings of it."""
        return _flag_each_participant(self.viewings[stimulus])

    def pictured_flags(self, stimulus: Stimulus) -> dict[str, tuple[Flag, ...]]:
        """The flags of each participant in a stimulus's pictures, over their viewings there."""
        return _flag_each_participant(self.pictured(stimulus))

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

    def looks_at(self, stimulus: Stimulus) -> dict[Region, Looks]:
        """The looks at each of a stimulus's areas and groups of areas, in each of its `viewings`."""
        from app.analysis.groups import with_groups

        if stimulus not in self._looks:
            regions = with_groups(self.areas_on(stimulus))
            if regions:
                self.everyone.pool_of(stimulus).keep_only(regions)
            self._looks[stimulus] = {region: self.subset(stimulus).measure(region) for region in regions}
        return self._looks[stimulus]

    def subset(self, stimulus: Stimulus) -> Subset:
        """A stimulus's `viewings`, as part of everyone's."""
        if stimulus not in self._subsets:
            self._subsets[stimulus] = Subset(self.everyone.pool_of(stimulus), self.viewings[stimulus])
        return self._subsets[stimulus]

    def area_results(self, stimulus: Stimulus) -> list[AreaResult]:
        """A result for each participant who was shown a stimulus, in each condition and each of its areas."""
        if stimulus not in self._area_results:
            looks = self.looks_at(stimulus)
            viewings = self.viewings[stimulus] if looks else []
            self._area_results[stimulus] = list(join_viewings(stimulus, viewings, looks))
        return self._area_results[stimulus]

    def findings(self, stimulus: Stimulus | None = None) -> Findings:
        """The findings on one stimulus or, with None, in the areas of each name on all of them."""
        from app.analysis.findings import Findings, Measured

        if stimulus not in self._findings:
            measured = [
                Measured(region, self.subset(each), looks)
                for each in ([stimulus] if stimulus else self.viewings)
                for region, looks in self.looks_at(each).items()
                if region.share_on(each) > 0
            ]
            self._findings[stimulus] = Findings(measured, partial(self.factors.level_of, factor=self.choices.factor))
        return self._findings[stimulus]

    def notes(self) -> list[str]:
        """All that someone must know before trusting these results, a sentence or two at a time."""
        notes = [*self.opening_notes, *self._trial_notes]
        if self._placement:
            notes += self._placement.homeless_notes
        for stimulus in self.viewings:
            notes += self.catalogue.notes_on(stimulus)
            if self._placement:
                notes += self._placement.notes_on(stimulus)
        return notes

    def _forget_areas(self) -> None:
        self._looks: dict[Stimulus, dict[Region, Looks]] = {}
        self._area_results: dict[Stimulus, list[AreaResult]] = {}
        self._findings: dict[Stimulus | None, Findings] = {}

    @cached_property
    def _judged_trials(self) -> list[Shown]:
        included = {each.recording.folder for each in self.analysed}
        in_order = (each for each in self.everyone.analysed if each.recording.folder in included)
        trials = [shown for each in in_order for shown in self.everyone.trials_of(each)]
        return apply_rules(without_broken_off(trials), self.choices.rules)

    @cached_property
    def _trial_notes(self) -> list[str]:
        notes = [*self._flag_notes(), *describe_left_out(self.left_out)]
        if self.choices.hidden:
            levels = [f"{factor} is {level or NO_LEVEL}" for factor, level in sorted(self.choices.hidden)]
            notes.append(f"A filter hides the trials whose {' or '.join(levels)}.")
        for stimulus, viewings in self.viewings.items():
            planned = viewings[0].trial.planned
            if planned and planned.kind == Kind.VIDEO and not any(viewing.footage for viewing in viewings):
                notes.append(f"The video “{stimulus.name}” is not in stimuli/ as it was, so one frame stands for it.")
        return notes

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


def _flag_each_participant(viewings: Iterable[Viewing]) -> dict[str, tuple[Flag, ...]]:
    return {participant: flag_viewings(own_viewings) for participant, own_viewings in by_participant(viewings).items()}
