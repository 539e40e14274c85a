"""All of the recordings that were opened, whichever of them are included in the results."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from app.analysis.catalogue import Catalogue, edition_marked
from app.analysis.colours import assign_colours
from app.analysis.factors import Factors
from app.analysis.looks import Pool
from app.analysis.quality import Quality, measure_quality
from app.analysis.trials import Shown, by_stimulus, cut_recording
from app.analysis.viewings import AnalysedRecording, Viewing, in_order_of_time, whole_screen
from app.storage.recording import Recording
from app.study.stimulus import Stimulus


class Everyone:
    """Keeps what follows from each recording alone, so that it is worked out only once."""

    def __init__(self, analysed: Sequence[AnalysedRecording], catalogue: Catalogue) -> None:
        self.analysed = in_order_of_time(analysed)
        self.catalogue = catalogue
        self.colours = assign_colours(each.participant for each in self.analysed)
        self._trials: dict[Path, list[Shown]] = {}
        self._wholes: dict[Path, Viewing] = {}
        self._qualities: dict[Path, Quality] = {}
        self._pools: dict[Stimulus, Pool] = {}

    def with_stretches(self, recording: Recording) -> Everyone:
        """Everyone once a recording's stretches have changed. Others are cut again only if theirs are now renamed."""
        analysed = [each.with_renewed(recording) for each in self.analysed]
        changed = Everyone(analysed, self.catalogue.with_changed(recording))
        changed._wholes = self._wholes
        changed._qualities = self._qualities
        for each in self.analysed:
            other = each.recording
            is_unaffected = other.folder != recording.folder and self._stretches(other) == changed._stretches(other)
            if is_unaffected and other.folder in self._trials:
                changed._trials[other.folder] = self._trials[other.folder]
        return changed

    @cached_property
    def factors(self) -> Factors:
        """What their trials can be filtered and compared by."""
        return Factors(shown.viewing for shown in self._all_trials if shown.has_results)

    def pool_of(self, stimulus: Stimulus) -> Pool:
        """Every viewing of a stimulus."""
        if stimulus not in self._pools:
            self._pools[stimulus] = Pool(self._viewings[stimulus])
        return self._pools[stimulus]

    def trials_of(self, analysed: AnalysedRecording) -> list[Shown]:
        """One recording's trials and stretches."""
        return _kept(
            self._trials, analysed, lambda each: cut_recording(each.recording, self.whole_of(each), self.catalogue)
        )

    def whole_of(self, analysed: AnalysedRecording) -> Viewing:
        """One recording as a single viewing of the screen."""
        return _kept(self._wholes, analysed, whole_screen)

    def quality_of(self, analysed: AnalysedRecording) -> Quality:
        """One recording's data quality."""
        return _kept(self._qualities, analysed, measure_quality)

    @property
    def _all_trials(self) -> list[Shown]:
        return [shown for each in self.analysed for shown in self.trials_of(each)]

    @cached_property
    def _viewings(self) -> dict[Stimulus, list[Viewing]]:
        return by_stimulus(self._all_trials)

    def _stretches(self, recording: Recording) -> list[Stimulus]:
        """The stimulus of each. Its spelling and its size are those of the study's first stretch of that name."""
        screen = recording.info.screen
        return [self.catalogue.stimulus_of(edition_marked(stretch, screen)) for stretch in recording.stretches]


def _kept[Part](
    parts: dict[Path, Part], analysed: AnalysedRecording, work_out: Callable[[AnalysedRecording], Part]
) -> Part:
    folder = analysed.recording.folder
    if folder not in parts:
        parts[folder] = work_out(analysed)
    return parts[folder]
