"""The `csv` format: each recording's gaze at a fixed rate, as pymovements and similar tools read it."""

from collections.abc import Iterator

import numpy as np

from app.analysis.results import Results
from app.analysis.timeline import time_events
from app.analysis.viewings import in_order_of_time
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.resample import ResampledGaze, resample
from app.storage.names import safe_name, unique
from app.storage.recording import Recording
from app.storage.table_writer import Table

COLUMNS = "time_ms", "x_px", "y_px", "filtered_x_px", "filtered_y_px"
TRIAL_COLUMNS = "stimulus", "condition"


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """A file for each recording, named after its folder and the rate. Later ones of a name are numbered."""
    taken: set[str] = set()
    for analysed in in_order_of_time(results.analysed):
        name = unique(safe_name(analysed.recording.folder.resolve().name), taken)
        gaze = resample(analysed.recording, options.rate_hz)
        yield File(f"{name} {options.rate_hz:g} Hz.csv", _table(gaze, analysed.recording).encode())


def _table(gaze: ResampledGaze, recording: Recording) -> Table:
    """It has the `TRIAL_COLUMNS` only if the recording has trials. They are empty between those."""
    rows = np.column_stack([gaze.times_ms, gaze.raw_points_px, gaze.filtered_points_px]).tolist()
    trials = [each for each in time_events(recording.events, np.inf) if each.event.event == "trial"]
    if not trials:
        return Table(COLUMNS, rows)
    names = np.full((len(rows), len(TRIAL_COLUMNS)), "", object)
    for event, end_ms in trials:
        first, end = np.searchsorted(gaze.times_ms, [event.time_ms, end_ms])
        names[first:end] = event.label, event.condition
    return Table(COLUMNS + TRIAL_COLUMNS, [row + cells for row, cells in zip(rows, names.tolist(), strict=True)])


EXPORTER = Exporter(make_files, adds_to_earlier=True)
