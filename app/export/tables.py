"""The `tables` format: one CSV file each for a whole study's areas, data quality, fixations and trials."""

from collections.abc import Iterator
from typing import NamedTuple

from natsort import natsorted

from app.analysis import timed_points
from app.analysis.area_results import AreaResult
from app.analysis.flags import describe_flags
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.analysis.viewings import Viewing, by_participant, flag_viewings
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.storage.table_writer import Cell, Table
from app.study.stimulus import Stimulus


class _TrialRow(NamedTuple):
    participant: str
    recording: str
    trial: int
    stimulus: str
    condition: str
    start_ms: float
    shown_ms: float
    tracked_ms: float
    fixation_count: int
    flags: str


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """A file for each of the `result_tables`."""
    for name, table in result_tables(results).items():
        yield File(name, table.encode())


def result_tables(results: Results) -> dict[str, Table]:
    """The tables by the names of their files. docs/studies.md describes their columns."""
    area_results = [result for stimulus in results.viewings for result in results.area_results(stimulus)]
    return {
        "area_results.csv": Table(AreaResult._fields, area_results),
        "quality.csv": Table(Quality._fields, results.qualities),
        "stimulus_fixations.csv": _fixation_table(results),
        "trials.csv": _trial_table(results),
    }


def _trial_table(results: Results) -> Table:
    """Every viewing, in the order in which each participant had them."""
    rows = [_trial_row(stimulus, viewing) for stimulus, viewings in results.viewings.items() for viewing in viewings]
    return Table(_TrialRow._fields, natsorted(rows, key=lambda row: (row.participant, row.recording, row.trial)))


def _trial_row(stimulus: Stimulus, viewing: Viewing) -> _TrialRow:
    return _TrialRow(
        participant=viewing.participant,
        recording=viewing.trial.recording,
        trial=viewing.trial.number,
        stimulus=stimulus.name,
        condition=viewing.trial.condition,
        start_ms=round(viewing.trial.start_ms, 1),
        shown_ms=round(viewing.length_ms, 1),
        tracked_ms=round(viewing.tracked_ms, 1),
        fixation_count=len(viewing.fixations),
        flags=describe_flags(flag_viewings([viewing])),
    )


def _fixation_table(results: Results) -> Table:
    """Every fixation on every stimulus. Each participant's viewings of a stimulus are numbered from 1."""
    rows = []
    for stimulus, viewings in results.viewings.items():
        for participant, own_viewings in by_participant(viewings).items():
            for number, viewing in enumerate(own_viewings, start=1):
                rows += [[participant, stimulus.name, number, *cells] for cells in _fixation_cells(viewing)]
    columns = "participant", "stimulus", "viewing", *timed_points.COLUMNS, "left_over", "flags", "trial", "condition"
    return Table(columns, rows)


def _fixation_cells(viewing: Viewing) -> Iterator[list[Cell]]:
    flags = describe_flags(flag_viewings([viewing]))
    trial = viewing.trial
    for index, fixation in enumerate(viewing.fixations.table().rows):
        yield [*fixation, "yes" if index < viewing.left_over else "no", flags, trial.number, trial.condition]


EXPORTER = Exporter(make_files, needs_areas=True)
