"""The `tables` format: results by area, data quality and fixations, each as one CSV file for the whole study."""

from collections.abc import Iterator

from app.analysis import timed_points
from app.analysis.area_results import AreaResult
from app.analysis.flags import describe_flags
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.analysis.viewings import Viewing, by_participant, flag_viewings
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.storage.table_writer import Cell, Table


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
    }


def _fixation_table(results: Results) -> Table:
    """Every fixation on every stimulus. Each participant's viewings of a stimulus are numbered from 1."""
    rows = []
    for stimulus, viewings in results.viewings.items():
        for participant, own_viewings in by_participant(viewings).items():
            for number, viewing in enumerate(own_viewings, start=1):
                rows += [[participant, stimulus.name, number, *cells] for cells in _fixation_cells(viewing)]
    return Table(["participant", "stimulus", "viewing", *timed_points.COLUMNS, "left_over", "flags"], rows)


def _fixation_cells(viewing: Viewing) -> Iterator[list[Cell]]:
    flags = describe_flags(flag_viewings([viewing]))
    for index, fixation in enumerate(viewing.fixations.table().rows):
        yield [*fixation, "yes" if index < viewing.left_over else "no", flags]


EXPORTER = Exporter(make_files, needs_areas=True)
