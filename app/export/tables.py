"""The `tables` format: one CSV file each for a whole study's areas, findings, data quality, fixations and trials."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from natsort import natsorted

from app.analysis import timed_points
from app.analysis.area_results import AreaResult
from app.analysis.flags import describe_flags
from app.analysis.measures import MEASURES, measure_trials
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.analysis.viewings import Viewing, by_participant, by_participant_and_condition, flag_viewings
from app.export import finding_tables
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.own_columns import OwnColumns
from app.storage.table_writer import Cell, Table
from app.study.kinds import CLICK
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
    click_x_px: float | None = None
    click_y_px: float | None = None
    excluded: str = ""


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """A file for each of the `TABLES`."""
    for name, make_table in TABLES.items():
        yield File(name, make_table(results).encode())


def _quality_table(results: Results) -> Table:
    return Table(Quality._fields, results.qualities)


def _area_trial_table(results: Results) -> Table:
    """The measures that the means are made of, for each trial and area."""
    measures = [measure.name for measure in MEASURES]
    fixed = "participant", "recording", "trial", "stimulus", "condition", "area", *measures, "excluded"
    own_columns = OwnColumns(results, fixed)
    rows: list[list[Cell]] = []
    for stimulus, viewings in results.viewings.items():
        values_by_area = {
            area.name: measure_trials(results.subset(stimulus), looks).round(3).tolist()
            for area, looks in results.looks_at(stimulus).items()
            if area.share_on(stimulus) > 0
        }
        for row, viewing in enumerate(viewings):
            trial = viewing.trial
            leading = viewing.participant, trial.recording, trial.number, stimulus.name, trial.condition
            ending = viewing.excluded, *own_columns.cells(viewing)
            rows += [[*leading, area, *values[row], *ending] for area, values in values_by_area.items()]
    return Table(own_columns.header, rows)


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
        excluded=viewing.excluded,
    )
    trial = viewing.trial
    planned = trial.planned
    if planned is None:
        return row
    if trial.response == CLICK and len(viewing.clicks):
        x_px, y_px = viewing.clicks.points_px[-1].round(1).tolist()
        row = row._replace(click_x_px=x_px, click_y_px=y_px)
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


TABLES: dict[str, Callable[[Results], Table]] = {
    "area_summary.csv": finding_tables.summary_table,
    "area_differences.csv": finding_tables.difference_table,
    "area_time_course.csv": finding_tables.time_course_table,
    "area_divergences.csv": finding_tables.divergence_table,
    "area_results.csv": _area_table,
    "area_trials.csv": _area_trial_table,
    "quality.csv": _quality_table,
    "stimulus_fixations.csv": _fixation_table,
    "trials.csv": _trial_table,
}
"""By the names of their files. docs/results.md describes their columns."""
EXPORTER = Exporter(make_files, needs_areas=True)
