"""The `samples` format: one table with a row for each sample in each trial, ready for R or pandas."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.analysis.areas import Area
from app.analysis.results import Results
from app.analysis.trials import Shown
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.own_columns import OwnColumns
from app.storage.recording import VIDEO_FRAMES_FILE, Recording
from app.storage.table_writer import Cell, encode_rows
from app.storage.video_log import VideoLog
from models.geometry import Array

COLUMNS = (
    "participant",
    "recording",
    "trial",
    "stimulus",
    "condition",
    "time_ms",
    "x_px",
    "y_px",
    "state",
    "area",
    "video_frame",
)
ROUNDING_MS = 1e-3


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """samples.csv, with the trials in the order in which they happened."""
    own_columns = OwnColumns(results, COLUMNS)
    recordings = {(each.participant, each.recording.folder.resolve().name): each.recording for each in results.analysed}
    video_logs = {key: VideoLog(recording.folder / VIDEO_FRAMES_FILE) for key, recording in recordings.items()}
    parts = [encode_rows([own_columns.header])]
    for shown in results.trials:
        key = shown.viewing.participant, shown.viewing.trial.recording
        areas = results.areas_on(shown.stimulus) if shown.has_results else []
        rows = _rows(shown, recordings[key], video_logs[key], areas, own_columns.cells(shown.viewing))
        parts.append(encode_rows(rows))
    yield File("samples.csv", b"".join(parts))


def _rows(
    shown: Shown, recording: Recording, video_log: VideoLog, areas: Sequence[Area], own_cells: list[str]
) -> Iterator[list[Cell]]:
    viewing = shown.viewing
    trial = viewing.trial
    samples = viewing.samples
    times_ms = trial.start_ms + samples.start_ms + ROUNDING_MS
    states = recording.states[np.searchsorted(recording.times_ms, times_ms, "right") - 1]
    leading = viewing.participant, trial.recording, trial.number, shown.stimulus.name, trial.condition
    columns = zip(
        samples.start_ms.round(1).tolist(),
        *samples.points_px.round(1).T.tolist(),
        states,
        _name_areas(samples.points_px, areas),
        video_log.on_screen(trial.number, times_ms).tolist(),
        strict=True,
    )
    for cells in columns:
        yield [*leading, *cells, *own_cells]


def _name_areas(points_px: Array, areas: Sequence[Area]) -> list[str]:
    """The areas that each point is in, with semicolons between any that overlap."""
    names: list[list[str]] = [[] for _ in points_px]
    for area in areas:
        for row in np.flatnonzero(area.contains(points_px)):
            names[row].append(area.name)
    return ["; ".join(own) for own in names]


EXPORTER = Exporter(make_files, needs_areas=True)
