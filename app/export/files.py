"""Writes a study's results into a folder, in one of several formats."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2

from app.analysis.heatmap import Heatmap
from app.analysis.pictures import backdrop
from app.analysis.results import Results
from app.analysis.viewings import whole_screen
from app.export.bids import bids_files
from app.export.formats import USUAL_RATE_HZ, Format
from app.export.resample import resample
from app.storage.names import safe_name, unique
from app.storage.recording import HEATMAP_PICTURE_FILE, HEATMAP_TABLE_FILE, INFO_FILE
from app.storage.table_writer import Table
from calibration.files import write_atomic
from models.errors import UserError

PICTURE_PX = 1920

Files = Iterable[tuple[str, bytes]]


def export(results: Results, kind: Format, folder: Path, rate_hz: float = USUAL_RATE_HZ) -> None:
    if (folder / INFO_FILE).exists():
        raise UserError(f"The folder {folder} holds a recording, which is never overwritten.")
    if kind == Format.BIDS and folder.exists() and any(path.name[0] != "." for path in folder.iterdir()):
        raise UserError(f"A BIDS dataset needs a new or empty folder, and {folder} is not empty.")
    files: dict[Format, Files] = {
        Format.BIDS: bids_files(results),
        Format.CSV: _fixed_rate_files(results, rate_hz),
        Format.TABLES: _table_files(results),
        Format.HEATMAPS: _heatmap_files(results),
    }
    # Made before any is written, so that a bad recording leaves no half of a dataset.
    for name, content in list(files[kind]):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomic(folder / name, content)


def _table_files(results: Results) -> Files:
    for name, table in results.tables().items():
        yield name, table.encode()


def _fixed_rate_files(results: Results, rate_hz: float) -> Files:
    taken = set[str]()
    for _, recording, _ in results.analysed:
        name, rows = unique(safe_name(recording.folder.resolve().name), taken), resample(recording, 1000 / rate_hz)
        table = Table(("time_ms", "x_px", "y_px", "filtered_x_px", "filtered_y_px"), rows.tolist())
        yield f"{name} {rate_hz:g} Hz.csv", table.encode()


def _heatmap_files(results: Results) -> Iterator[tuple[str, bytes]]:
    screens = {each.recording.info.screen.resolution: each.recording.info.screen for each in results.analysed}
    images = {stimulus: viewings for stimulus, viewings in results.viewings.items() if stimulus.file}
    if len(screens) == 1:
        viewings = [whole_screen(each) for each in results.analysed]
        heatmap = Heatmap.of(viewings, screens.popitem()[1].size_px)
        yield from zip(
            (HEATMAP_TABLE_FILE, HEATMAP_PICTURE_FILE), (heatmap.encode_csv(), heatmap.encode_png()), strict=True
        )
    elif not images:
        raise UserError(f"These recordings were made on screens of different sizes ({' and '.join(screens)}).")
    taken = set[str]()
    for stimulus, viewings in images.items():
        name, heatmap = unique(safe_name(stimulus.name), taken), Heatmap.of(viewings, stimulus.size_px)
        picture = heatmap.over(backdrop(stimulus, int(min(stimulus.size_px.max(), PICTURE_PX))))
        yield f"by-stimulus/{name}.csv", heatmap.encode_csv()
        yield f"by-stimulus/{name}.png", cv2.imencode(".png", picture)[1].tobytes()
