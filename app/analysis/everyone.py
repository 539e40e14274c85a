"""All of the recordings that were opened, whichever of them are included in the results."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from app.analysis.catalogue import Catalogue
from app.analysis.colours import assign_colours
from app.analysis.factors import Factors
from app.analysis.quality import Quality, measure_quality
from app.analysis.trials import Shown, cut_recording
from app.analysis.viewings import AnalysedRecording, Viewing, in_order_of_time, whole_screen


class Everyone:
    """Keeps what follows from each recording alone, so that it is worked out only once."""

    def __init__(self, analysed: Sequence[AnalysedRecording], catalogue: Catalogue) -> None:
        self.analysed = in_order_of_time(analysed)
        self.catalogue = catalogue
        self.colours = assign_colours(each.participant for each in self.analysed)
        self._trials: dict[Path, list[Shown]] = {}
        self._wholes: dict[Path, Viewing] = {}
        self._qualities: dict[Path, Quality] = {}

    @cached_property
    def factors(self) -> Factors:
        """What their trials can be filtered and compared by."""
        return Factors(shown.viewing for each in self.analysed for shown in self.trials_of(each) if shown.has_results)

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


def _kept[Part](
    parts: dict[Path, Part], analysed: AnalysedRecording, work_out: Callable[[AnalysedRecording], Part]
) -> Part:
    folder = analysed.recording.folder
    if folder not in parts:
        parts[folder] = work_out(analysed)
    return parts[folder]
