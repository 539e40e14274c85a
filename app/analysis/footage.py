"""What moved on the screen during a viewing: a video that was shown, or what was kept of someone's desktop."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

from app.storage.event_log import LoggedEvent
from app.storage.recording import SCREEN_VIDEO_FILE, STIMULI_FOLDER, Recording
from app.storage.run_info import PlannedTrial
from app.study.kinds import Kind

_SCREENSHOT_LABEL = re.compile(r", screenshot \d+$")


class Footage(NamedTuple):
    """Where the pictures of a viewing are. It has either a video or screenshots."""

    is_own_screen: bool
    """Whether nobody else saw these pictures, so that nobody else's gaze belongs on them."""
    video: Path | None = None
    screenshots: tuple[Path, ...] = ()
    screenshot_times_ms: tuple[float, ...] = ()
    onset_ms: float = 0.0
    """The time in the footage at which the viewing begins."""

    def screenshot_at(self, time_ms: float) -> Path:
        """The screenshot that was the latest at a time in the viewing. The first stands for the time before it."""
        taken = bisect_right(self.screenshot_times_ms, self.onset_ms + time_ms)
        return self.screenshots[max(taken - 1, 0)]

    def from_time(self, time_ms: float) -> Footage:
        """The footage of a viewing that begins this much later."""
        return self._replace(onset_ms=self.onset_ms + time_ms)


def is_screenshot(event: LoggedEvent) -> bool:
    """Whether an event logs a picture of the desktop, and not an image that was shown."""
    return event.event == "stimulus" and bool(_SCREENSHOT_LABEL.search(event.label))


def find_video(recording: Recording, planned: PlannedTrial | None) -> Footage | None:
    """The video that a trial showed, or that was made of its screen, if that file is still there."""
    if planned and planned.kind == Kind.VIDEO:
        shown = planned.find_video(recording.folder)
        return Footage(is_own_screen=False, video=shown) if shown else None
    if planned and planned.kind == Kind.DESKTOP:
        made = recording.folder / SCREEN_VIDEO_FILE.format(trial=planned.number)
        return Footage(is_own_screen=True, video=made) if made.is_file() else None
    return None


def find_screenshots(recording: Recording, onset_ms: float, offset_ms: float) -> Footage | None:
    """The screenshots that were taken between two times of a recording, if any were."""
    taken = [event for event in recording.events if onset_ms <= event.time_ms < offset_ms and is_screenshot(event)]
    if not taken:
        return None
    return Footage(
        is_own_screen=True,
        screenshots=tuple(recording.folder / STIMULI_FOLDER / event.file for event in taken),
        screenshot_times_ms=tuple(event.time_ms for event in taken),
        onset_ms=onset_ms,
    )
