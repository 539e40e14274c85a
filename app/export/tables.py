"""The `tables` format: one CSV file each for a whole study's areas, data quality, fixations and trials."""

from collections.abc import Iterator
from typing import NamedTuple

from natsort import natsorted

from app.analysis import timed_points
from app.analysis.area_results import AreaResult
from app.analysis.flags import describe_flags
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.analysis.viewings import Viewing, by_participant, by_participant_and_condition, flag_viewings
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.own_columns import OwnColumns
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
    kind: str = ""
    block: str = ""
    planned_ms: float | None = None
    finished: str = ""
    response: str = ""
    reaction_time_ms: float | None = None
    about: str = ""
    sides: str = ""
    seed: int | None = None


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """A file for each of the `result_tables`."""
    for name, table in result_tables(results).items():
        yield File(name, table.encode())


def result_tables(results: Results) -> dict[str, Table]:
    """The tables by the names of their files. docs/studies.md describes their columns."""
    return {
        "area_results.csv": _area_table(results),
        "quality.csv": Table(Quality._fields, results.qualities),
        "stimulus_fixations.csv": _fixation_table(results),
        "trials.csv": _trial_table(results),
    }


def _area_table(results: Results) -> Table:
    own_columns = OwnColumns(results, AreaResult._fields)
    rows = []
    for stimulus, viewings in results.viewings.items():
        own_cells = {
            (group[0].participant, group[0].trial.condition): own_columns.cells(*group)
            for group in by_participant_and_condition(viewings)
        }
        rows += [[*each, *own_cells[each.participant, each.condition]] for each in results.area_results(stimulus)]
    return Table(own_columns.header, rows)


def _trial_table(results: Results) -> Table:
    """Every trial, in the order in which each participant had them."""
    own_columns = OwnColumns(results, _TrialRow._fields)
    trials = natsorted(results.trials, key=lambda each: each.viewing.participant)
    rows = [[*_trial_row(each.stimulus, each.viewing), *own_columns.cells(each.viewing)] for each in trials]
    return Table(own_columns.header, rows)


def _trial_row(stimulus: Stimulus, viewing: Viewing) -> _TrialRow:
    row = _TrialRow(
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
    trial = viewing.trial
    planned = trial.planned
    if planned is None:
        return row
    return row._replace(
        kind=planned.kind,
        block=planned.block,
        planned_ms=planned.seconds and 1000 * planned.seconds,
        finished="yes" if trial.is_finished else "no",
        response=trial.response,
        reaction_time_ms=round(trial.reaction_ms, 1),
        about=planned.about,
        sides=" | ".join(panel.name for panel in sorted(planned.panels, key=lambda panel: panel.shown_in)),
        seed=trial.seed,
    )


def _fixation_table(results: Results) -> Table:
    """Every fixation on every stimulus. Each participant's viewings of a stimulus are numbered from 1."""
    fixed = "participant", "stimulus", "viewing", *timed_points.COLUMNS, "left_over", "flags", "trial", "condition"
    own_columns = OwnColumns(results, fixed)
    rows = []
    for stimulus, viewings in results.viewings.items():
        for participant, own_viewings in by_participant(viewings).items():
            for number, viewing in enumerate(own_viewings, start=1):
                own_cells = own_columns.cells(viewing)
                rows += [[participant, stimulus.name, number, *cells, *own_cells] for cells in _fixation_cells(viewing)]
    return Table(own_columns.header, rows)


def _fixation_cells(viewing: Viewing) -> Iterator[list[Cell]]:
    flags = describe_flags(flag_viewings([viewing]))
    trial = viewing.trial
    for index, fixation in enumerate(viewing.fixations.table().rows):
        yield [*fixation, "yes" if index < viewing.left_over else "no", flags, trial.number, trial.condition]


EXPORTER = Exporter(make_files, needs_areas=True)
