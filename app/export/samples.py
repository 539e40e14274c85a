"""The `samples` format: one table with a row for each sample in each trial, ready for R or pandas."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import BinaryIO

import numpy as np

from app.analysis.areas import Area
from app.analysis.groups import Region, groups_of
from app.analysis.looks import holds_fixations, holds_samples
from app.analysis.results import Results
from app.analysis.timed_points import TimedPoints
from app.analysis.trials import Shown
from app.analysis.viewings import Viewing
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
    "duration_ms",
    "area_group",
    "fixation",
    "fixation_area",
    "left_over",
    "excluded",
)
ROUNDING_MS = 1e-3


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """samples.csv, with the trials in the order in which they happened."""
    yield File("samples.csv", partial(_write, results))


def _write(results: Results, file: BinaryIO, on_progress: Callable[[float], None]) -> None:
    own_columns = OwnColumns(results, COLUMNS)
    recordings = {(each.participant, each.recording.folder.resolve().name): each.recording for each in results.analysed}
    video_logs = {key: VideoLog(recording.folder / VIDEO_FRAMES_FILE) for key, recording in recordings.items()}
    file.write(encode_rows([own_columns.header]))
    for number, shown in enumerate(results.trials):
        on_progress(number / len(results.trials))
        key = shown.viewing.participant, shown.viewing.trial.recording
        areas = results.areas_on(shown.stimulus) if shown.has_results else []
        rows = _rows(shown, recordings[key], video_logs[key], areas, own_columns.cells(shown.viewing))
        file.write(encode_rows(rows))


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
        _name_areas(samples, areas, holds_samples),
        video_log.on_screen(trial.number, times_ms).tolist(),
        samples.duration_ms.tolist(),
        _name_areas(samples, groups_of(areas), holds_samples),
        strict=True,
    )
    for cells, fixation_cells in zip(columns, _fixation_cells(viewing, areas), strict=True):
        yield [*leading, *cells, *fixation_cells, viewing.excluded, *own_cells]


def _fixation_cells(viewing: Viewing, areas: Sequence[Area]) -> list[Sequence[Cell]]:
    """For each sample: the number of its fixation, that fixation's areas, and whether it is left over."""
    fixations = viewing.fixations
    cells: list[Sequence[Cell]] = [(None, "", "")]
    for index, names in enumerate(_name_areas(fixations, areas, holds_fixations)):
        cells.append((index + 1, names, "yes" if index < viewing.left_over else "no"))
    middles_ms = viewing.samples.start_ms + viewing.samples.duration_ms / 2
    numbers = np.searchsorted(fixations.start_ms, middles_ms, "right")
    numbers[middles_ms >= np.append(0, fixations.end_ms)[numbers]] = 0
    return [cells[number] for number in numbers.tolist()]


def _name_areas(
    points: TimedPoints, areas: Sequence[Region], holds: Callable[[Region, TimedPoints], Array]
) -> list[str]:
    """The areas that each point is in, with semicolons between any that overlap."""
    names: list[list[str]] = [[] for _ in range(len(points))]
    for area in areas:
        for row in np.flatnonzero(holds(area, points)).tolist():
            names[row].append(area.name)
    return ["; ".join(own) for own in names]


EXPORTER = Exporter(make_files, needs_areas=True)
