"""The `csv` format: each recording's gaze at a fixed rate, as pymovements and similar tools read it."""

from collections.abc import Iterator

import numpy as np

from app.analysis.results import Results
from app.analysis.viewings import in_order_of_time
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.resample import resample
from app.storage.names import safe_name, unique
from app.storage.table_writer import Table

COLUMNS = "time_ms", "x_px", "y_px", "filtered_x_px", "filtered_y_px"


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """A file for each recording, named after its folder and the rate. Later ones of a name are numbered."""
    taken: set[str] = set()
    for analysed in in_order_of_time(results.analysed):
        name = unique(safe_name(analysed.recording.folder.resolve().name), taken)
        gaze = resample(analysed.recording, options.rate_hz)
        rows = np.column_stack([gaze.times_ms, gaze.raw_points_px, gaze.filtered_points_px])
        yield File(f"{name} {options.rate_hz:g} Hz.csv", Table(COLUMNS, rows.tolist()).encode())


EXPORTER = Exporter(make_files, adds_to_earlier=True)
