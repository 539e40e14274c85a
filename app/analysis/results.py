"""A study's results, as the window shows them and the commands write them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from app.analysis.areas import Area
from app.analysis.quality import Quality, measure_quality
from app.analysis.summary import summarize_if_cut_off
from app.analysis.viewings import AnalysedRecording, Viewing, analyse, by_participant, by_stimulus
from app.storage.recording import find_recordings
from app.storage.table_writer import Cell, Table
from app.study.stimulus import Stimulus

TITLES = {
    "participant": "Participant",
    "area": "Area",
    "dwell_ms": "Dwell, ms",
    "fixation_count": "Fixations",
    "time_to_first_fixation_ms": "First fixation, ms",
    "visits": "Visits",
    "shown_ms": "Shown, ms",
    "tracked_ms": "Tracked, ms",
    "resolved": "Large enough",
    "recording": "Recording",
    "seconds": "Length, s",
    "accuracy_deg": "Accuracy, °",
    "accuracy_after_deg": "Accuracy after, °",
    "precision_rms_deg": "RMS, °",
    "precision_std_deg": "STD, °",
    "loss_percent": "Loss, %",
    "gaps_s": "Gaps, s",
    "rate_hz": "Rate, Hz",
    "effective_rate_hz": "With gaze, Hz",
    "fixations": "Fixations",
    "blinks": "Blinks",
}
"""For people, of the columns that files name for programs."""


class AreaResult(NamedTuple):
    participant: str
    stimulus: str
    area: str
    dwell_ms: float
    fixation_count: int
    time_to_first_fixation_ms: float | None
    visits: int
    shown_ms: float
    tracked_ms: float
    resolved: str


def measure_area(stimulus: Stimulus, area: Area, viewings: Sequence[Viewing]) -> AreaResult:
    """For one participant. Several viewings are joined end to end."""
    dwell_ms, count, visits, shown_ms, first_ms = 0.0, 0, 0, 0.0, None
    for viewing in viewings:
        inside = area.contains(viewing.fixations.points_px)
        if first_ms is None and inside.any():
            first_ms = round(shown_ms + viewing.fixations.start_ms[inside][0], 1)
        dwell_ms, count = dwell_ms + viewing.fixations.duration_ms[inside].sum(), count + int(inside.sum())
        visits += int(inside[:1].sum() + (inside[1:] & ~inside[:-1]).sum())
        shown_ms += viewing.length_ms
    tracked_ms = sum(viewing.samples.duration_ms[viewing.samples.has_gaze].sum() for viewing in viewings)
    wide = all(area.width_deg(each.pixels_per_degree) >= 2 * each.accuracy_deg for each in viewings)
    resolved = "yes" if wide else "no"
    names = viewings[0].participant, stimulus.name, area.name
    return AreaResult(
        *names, round(dwell_ms, 1), count, first_ms, visits, round(shown_ms, 1), round(tracked_ms, 1), resolved
    )


class Results:
    def __init__(self, analysed: Sequence[AnalysedRecording], areas: Sequence[Area] = ()) -> None:
        self.analysed, self.areas = analysed, areas
        self.viewings = by_stimulus(analysed)

    def areas_on(self, stimulus: Stimulus) -> list[Area]:
        return [area for area in self.areas if area.is_on(stimulus)]

    def area_results(self, stimulus: Stimulus) -> list[AreaResult]:
        areas, people = self.areas_on(stimulus), by_participant(self.viewings[stimulus]).values()
        return [measure_area(stimulus, area, own) for own in people for area in areas]

    @cached_property
    def qualities(self) -> list[Quality]:
        return list(map(measure_quality, self.analysed))

    @property
    def unshown(self) -> list[str]:
        """Stimuli that have areas and that no recording showed, as after a slip in typing."""
        one_each = {area.stimulus: area for area in self.areas}
        return [name for name, area in one_each.items() if not any(map(area.is_on, self.viewings))]

    def tables(self) -> dict[str, Table]:
        fixations: list[Sequence[Cell]] = [
            (participant, stimulus.name, number, *fixation)
            for stimulus, viewings in self.viewings.items()
            for participant, own in by_participant(viewings).items()
            for number, viewing in enumerate(own, 1)
            for fixation in viewing.fixations.table().rows
        ]
        return {
            "area_results.csv": Table(AreaResult._fields, [row for s in self.viewings for row in self.area_results(s)]),
            "quality.csv": Table(Quality._fields, self.qualities),
            "stimulus_fixations.csv": Table(
                ("participant", "stimulus", "viewing", "start_ms", "duration_ms", "x_px", "y_px"), fixations
            ),
        }


def open_for_review(folder: Path) -> list[AnalysedRecording]:
    """The recordings in a folder. Those that were cut off get their heatmap and fixations, where that is allowed."""
    analysed = analyse(find_recordings([folder]))
    for each in analysed:
        summarize_if_cut_off(each.recording)
    return analysed


def for_reading(rows: Sequence[AreaResult] | Sequence[Quality], fields: Sequence[str]) -> Table:
    """One stimulus's results, or the qualities, with titles and rounded as far as a webcam warrants."""
    shown = [name for name in fields if name in TITLES]

    def cell(name: str, value: Cell) -> Cell:
        decimals = 0 if name.endswith("_ms") else 2 if name.endswith("_deg") else 1
        return f"{value:.{decimals}f}" if isinstance(value, float) else value

    return Table([TITLES[name] for name in shown], [[cell(name, getattr(row, name)) for name in shown] for row in rows])


def size_warnings(rows: Sequence[AreaResult]) -> list[str]:
    """A sentence for each of one stimulus's areas that is too small for someone's accuracy."""
    people = len({row.participant for row in rows})
    small = Counter(row.area for row in rows if row.resolved == "no")
    return [
        f"“{area}” is narrower than twice the accuracy for {count} of {people} participants, so looks at it may miss."
        for area, count in small.items()
    ]
