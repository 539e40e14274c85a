"""The files of a recording that follow from its samples, and so can always be made again."""

from pathlib import Path

import numpy as np

from app.analysis.fixations import find_blinks, find_fixations
from app.analysis.heatmap import Heatmap
from app.analysis.viewings import whole_screen
from app.live.events import RecordingSaved
from app.storage.recording import read_recording
from app.storage.tables import Table
from calibration.files import write_atomic

HEATMAP_FILES = "heatmap.csv", "heatmap.png"
FIXATIONS_FILE, BLINKS_FILE = "fixations.csv", "blinks.csv"
SUMMARY_FILES = (*HEATMAP_FILES, FIXATIONS_FILE, BLINKS_FILE)


def summarize(folder: Path, afresh: bool = False) -> RecordingSaved:
    """Write those that are missing, or `afresh` all of them."""
    recording = read_recording(folder)
    fixations = find_fixations(recording)
    heatmap = Heatmap.of([whole_screen(recording, "", fixations)], recording.info.screen.size_px)
    contents = {
        **dict(zip(HEATMAP_FILES, (heatmap.table, heatmap.png), strict=True)),
        FIXATIONS_FILE: Table(("start_ms", "duration_ms", "x_px", "y_px"), fixations.round(1).tolist()).encode,
        BLINKS_FILE: Table(("start_ms", "duration_ms"), find_blinks(recording).round(1).tolist()).encode,
    }
    for name, content in contents.items():
        if afresh or not (folder / name).exists():
            write_atomic(folder / name, content())
    tracked = np.isfinite(recording.points_px[:, 0]).sum() / max(len(recording.times_ms), 1)
    return RecordingSaved(folder, heatmap, recording.times_ms.max(initial=0) / 1000, float(tracked))
