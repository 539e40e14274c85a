"""The files of a recording that follow from its samples, and so can always be made again."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.analysis.blinks import find_blinks
from app.analysis.heatmap import Heatmap
from app.analysis.losses import describe_losses
from app.analysis.viewings import analyse, whole_screen
from app.storage.recording import (
    BLINKS_FILE,
    FIXATIONS_FILE,
    GAZE_FILE,
    HEATMAP_PICTURE_FILE,
    HEATMAP_TABLE_FILE,
    SUMMARY_FILES,
    Recording,
)
from calibration.files import write_atomic
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.storage.recorder import Recorder

STILL_RECORDING_S = 5.0
"""A recording whose samples changed this recently is taken to be still under way, in another window."""


class RecordingSummary(NamedTuple):
    """What the user is told of a recording that has just been saved."""

    folder: Path
    heatmap: Heatmap
    seconds: float
    tracked: float
    """The share of the frames that have gaze."""
    losses: tuple[str, ...] = ()
    """Sentences that say how many frames gave no gaze, and why."""
    notes: tuple[str, ...] = ()
    """Sentences that say how far the gaze can be trusted."""
    was_stopped: bool = False
    """Whether a signal ended it before its source did."""

    def describe(self) -> str:
        """How much of it has gaze, and where it is."""
        return f"Gaze in {self.tracked:.0%} of the frames, over {self.seconds:.1f} s. Recording: {self.folder}"


def finish_recording(recorder: Recorder) -> RecordingSummary:
    """Close a recording, map it again, and summarise it. Raises `OSError` if the disk fails."""
    try:
        recorder.finish()
        recorder.map_again()
    finally:
        recorder.release()
    return summarize(recorder.folder, afresh=True)._replace(losses=describe_losses(recorder.tally))


def explain_unfinished(error: OSError, folder: Path) -> UserError:
    """What to tell of a camera's recording that the disk has cut off."""
    return UserError(f"{explain(error)} What was recorded until then is kept in {folder}.")


def summarize(folder: Path, afresh: bool = False) -> RecordingSummary:
    """Write a recording's heatmap, fixations and blinks: those that are missing, or `afresh` all of them."""
    (analysed,) = analyse([folder])
    recording = analysed.recording
    viewing = whole_screen(analysed)
    heatmap = Heatmap.of([viewing], recording.info.screen.size_px)
    encoders = {
        HEATMAP_TABLE_FILE: heatmap.encode_csv,
        HEATMAP_PICTURE_FILE: heatmap.encode_png,
        FIXATIONS_FILE: analysed.fixations.table().encode,
        BLINKS_FILE: find_blinks(recording).table().encode,
    }
    for name, encode in encoders.items():
        if afresh or not (folder / name).exists():
            write_atomic(folder / name, encode())

    seconds = recording.times_ms.max(initial=0) / 1000
    tracked = viewing.samples.has_gaze.sum() / max(len(viewing.samples), 1)
    return RecordingSummary(folder, heatmap, seconds, float(tracked))


def lacks_summary(folder: Path) -> bool:
    """Whether a folder has a recording's samples, but not all of the files that follow from them."""
    return (folder / GAZE_FILE).exists() and not all((folder / name).exists() for name in SUMMARY_FILES)


def summarize_if_cut_off(recording: Recording) -> None:
    """Give a recording that was cut off before its summary the files that it lacks, if its folder can be written to."""
    was_never_summarized = not any((recording.folder / name).exists() for name in SUMMARY_FILES)
    if not (recording.info.is_cut_off or was_never_summarized):
        return
    unchanged_s = time.time() - (recording.folder / GAZE_FILE).stat().st_mtime
    if unchanged_s > STILL_RECORDING_S:
        with suppress(OSError):
            summarize(recording.folder)
