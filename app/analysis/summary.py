"""The files of a recording that follow from its samples, and so can always be made again."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.analysis.fixations import find_blinks, find_fixations
from app.analysis.heatmap import Heatmap
from app.analysis.viewings import whole_screen
from app.storage.recording import BLINKS_FILE, FIXATIONS_FILE, HEATMAP_PICTURE_FILE, HEATMAP_TABLE_FILE, read_recording
from app.storage.table_writer import Table
from calibration.files import write_atomic


class RecordingSummary(NamedTuple):
    """What the user is told of a recording that has just been saved."""

    folder: Path
    heatmap: Heatmap
    seconds: float
    tracked: float
    """The share of the frames that have gaze."""


def summarize(folder: Path, afresh: bool = False) -> RecordingSummary:
    """Write a recording's heatmap, fixations and blinks: those that are missing, or `afresh` all of them."""
    recording = read_recording(folder)
    fixations = find_fixations(recording)
    heatmap = Heatmap.of([whole_screen(recording, "", fixations)], recording.info.screen.size_px)
    encoders = {
        HEATMAP_TABLE_FILE: heatmap.table,
        HEATMAP_PICTURE_FILE: heatmap.png,
        FIXATIONS_FILE: Table(("start_ms", "duration_ms", "x_px", "y_px"), fixations.round(1).tolist()).encode,
        BLINKS_FILE: Table(("start_ms", "duration_ms"), find_blinks(recording).round(1).tolist()).encode,
    }
    for name, encode in encoders.items():
        if afresh or not (folder / name).exists():
            write_atomic(folder / name, encode())
    tracked = np.isfinite(recording.points_px[:, 0]).sum() / max(len(recording.times_ms), 1)
    return RecordingSummary(folder, heatmap, recording.times_ms.max(initial=0) / 1000, float(tracked))
