"""The files of a recording that follow from its samples, and so can always be made again."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.analysis.backdrops import Backdrop
from app.analysis.blinks import find_blinks
from app.analysis.heatmap import Heatmap
from app.analysis.losses import describe_losses
from app.analysis.pictures import encode_png, scaled_px, whole_of
from app.analysis.results import Results
from app.analysis.viewings import AnalysedRecording, analyse, whole_screen
from app.storage.recording import (
    BLINKS_FILE,
    FIXATIONS_FILE,
    GAZE_FILE,
    HEATMAP_OVERLAY_FILE,
    HEATMAP_PICTURE_FILE,
    HEATMAP_TABLE_FILE,
    HEATMAP_TRANSPARENT_FILE,
    SUMMARY_FILES,
    Recording,
)
from app.study.stimulus import Stimulus
from calibration.files import write_atomic
from calibration.screen import Screen
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.storage.recorder import Recorder

STILL_RECORDING_S = 5.0
"""A recording whose samples changed this recently is taken to be still under way, in another window."""
MAX_CUT_OFF_AFTER_FINISHING = 3
MAX_OVERLAY_HEIGHT_PX = 16_000
"""A taller page is scaled down under its heatmap."""


class PicturedHeatmap(NamedTuple):
    """The heatmap to show of a recording, and the picture that goes under it."""

    heatmap: Heatmap
    stimulus: Stimulus | None = None
    """The picture that had gaze for longest. With None the recording has none, and the heatmap is the screen's."""
    picture_count: int = 0
    """How many pictures the recording showed or took."""


class RecordingSummary(NamedTuple):
    """What the user is told of a recording that has just been saved."""

    folder: Path
    heatmap: Heatmap
    """Of the whole screen, whatever was on it."""
    overlay: PicturedHeatmap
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
    overlay = _choose_overlay(analysed) or PicturedHeatmap(heatmap)
    encoders: dict[str, Callable[[], bytes]] = {
        HEATMAP_TABLE_FILE: heatmap.encode_csv,
        HEATMAP_PICTURE_FILE: heatmap.encode_png,
        FIXATIONS_FILE: analysed.fixations.table().encode,
        BLINKS_FILE: find_blinks(recording).table().encode,
    }
    if afresh or lacks_summary(folder):
        encoders |= _overlay_encoders(overlay, recording.info.screen)
    for name, encode in encoders.items():
        if afresh or not (folder / name).exists():
            write_atomic(folder / name, encode())

    seconds = recording.times_ms.max(initial=0) / 1000
    tracked = viewing.samples.has_gaze.sum() / max(len(viewing.samples), 1)
    return RecordingSummary(folder, heatmap, overlay, seconds, float(tracked))


def lacks_summary(folder: Path) -> bool:
    """Whether a folder has a recording's samples, but not all of the files that follow from them."""
    return (folder / GAZE_FILE).exists() and not all((folder / name).exists() for name in SUMMARY_FILES)


def summarize_cut_off(recordings: Iterable[Recording]) -> None:
    """Give those that were cut off before their summary the files that they lack, where the folder can be written to.

    One that has finished but has none of those files was cut off while it was mapped again. If many are so, they were
    only copied without them.
    """
    lacking = [recording for recording in recordings if lacks_summary(recording.folder)]
    for recording in lacking:
        has_none = not any((recording.folder / name).exists() for name in SUMMARY_FILES)
        is_cut_off = recording.info.is_cut_off or (has_none and len(lacking) <= MAX_CUT_OFF_AFTER_FINISHING)
        unchanged_s = time.time() - (recording.folder / GAZE_FILE).stat().st_mtime
        if is_cut_off and unchanged_s > STILL_RECORDING_S:
            with suppress(OSError):
                summarize(recording.folder)


def _choose_overlay(analysed: AnalysedRecording) -> PicturedHeatmap | None:
    """The picture that had gaze for longest, with the gaze from that time alone. None if there is no picture."""
    if not any(event.file for event in analysed.recording.events):
        return None
    viewings = {stimulus: own for stimulus, own in Results([analysed]).viewings.items() if stimulus.picture}
    if not viewings:
        return None
    longest = max(viewings, key=lambda stimulus: sum(viewing.tracked_ms for viewing in viewings[stimulus]))
    return PicturedHeatmap(Heatmap.of(viewings[longest], longest.size_px), longest, len(viewings))


def _overlay_encoders(overlay: PicturedHeatmap, screen: Screen) -> dict[str, Callable[[], bytes]]:
    encoders: dict[str, Callable[[], bytes]] = {HEATMAP_TRANSPARENT_FILE: overlay.heatmap.encode_transparent_png}
    if overlay.stimulus:
        size_px = _overlay_size_px(overlay.stimulus, screen)
        picture = Backdrop(overlay.stimulus).picture(0, whole_of(overlay.stimulus), size_px)
        encoders[HEATMAP_OVERLAY_FILE] = lambda: encode_png(overlay.heatmap.over(picture))
    return encoders


def _overlay_size_px(stimulus: Stimulus, screen: Screen) -> tuple[int, int]:
    """A picture is saved as large as the screen, and a tall page as wide as it."""
    scale = screen.size_px.max() / stimulus.size_px.max()
    if stimulus.is_tall:
        scale = min(screen.width_px / stimulus.width_px, MAX_OVERLAY_HEIGHT_PX / stimulus.height_px)
    return scaled_px(stimulus.size_px, scale)
