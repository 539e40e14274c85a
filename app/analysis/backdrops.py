"""What gaze is drawn over: a stimulus's picture, or the frame that its footage showed at some time."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from app.analysis.footage import Footage
from app.analysis.pictures import BLANK_GREY, Box, enlarge_part
from app.study.stimulus import Stimulus
from models.errors import UserError
from models.geometry import Image
from models.images import read_image

if TYPE_CHECKING:
    from app.analysis.video_reader import VideoReader

BLANK = np.full((2, 2, 3), BLANK_GREY, np.uint8)
MAX_SHRINKING = 1.7
"""A picture that is shrunk further than this in one step gets jagged edges."""

Source = Path | float | None
"""Where a picture comes from: a file, a time in a video, or nowhere."""


class Still:
    """One BGR picture of a stimulus, which gives any part of it at any size, to one thread at a time."""

    def __init__(self, stimulus: Stimulus, source: Source = None, pixels: Image = BLANK) -> None:
        self.source = source
        self._stimulus = stimulus
        self._halvings = [pixels]
        """The whole picture, and as many copies as were needed, each half the size of the last."""
        self._view: tuple[Box, tuple[int, int]] | None = None
        self._viewed = BLANK

    def picture(self, part: Box, size_px: tuple[int, int]) -> Image:
        """A `part` of the stimulus, at a size. The caller must not draw on it."""
        if self._view != (part, size_px):
            shares = part.in_shares_of(self._stimulus.size_px)
            self._viewed = enlarge_part(self._halving(size_px[0] / shares.width), shares, size_px)
            self._view = part, size_px
        return self._viewed

    def _halving(self, needed_width_px: float) -> Image:
        """The largest copy that can be shrunk to a width in one step."""
        while self._halvings[-1].shape[1] >= MAX_SHRINKING * needed_width_px and min(self._halvings[-1].shape[:2]) > 1:
            height_px, width_px = self._halvings[-1].shape[:2]
            halved = cv2.resize(self._halvings[-1], (width_px // 2, height_px // 2), interpolation=cv2.INTER_AREA)
            self._halvings.append(halved)
        small_enough = (each for each in self._halvings if each.shape[1] < MAX_SHRINKING * needed_width_px)
        return next(small_enough, self._halvings[-1])


class Backdrop:
    """The pictures of one stimulus, for one thread at a time. It is plain grey where they are lost or damaged."""

    def __init__(self, stimulus: Stimulus, footage: Footage | None = None, frozen_at_ms: float | None = None) -> None:
        """With `frozen_at_ms`, that one moment of the footage stands for all of it."""
        self.stimulus = stimulus
        self.footage = footage
        self.frozen_at_ms = frozen_at_ms
        self._video: VideoReader | None = None
        self._latest = Still(stimulus)

    @property
    def moves(self) -> bool:
        """Whether its picture depends on the time."""
        return self.footage is not None and self.frozen_at_ms is None

    def is_like(self, other: Backdrop) -> bool:
        """Whether both give the same pictures."""
        return (self.stimulus, self.footage, self.frozen_at_ms) == (other.stimulus, other.footage, other.frozen_at_ms)

    def for_another_thread(self) -> Backdrop:
        """A backdrop with the same pictures, which shares nothing with this one."""
        return Backdrop(self.stimulus, self.footage, self.frozen_at_ms)

    def source_at(self, time_ms: float) -> Source:
        """Where the picture of a moment comes from. It reads nothing, so any thread may ask."""
        if self.footage is None:
            return self.stimulus.picture
        if self.frozen_at_ms is not None:
            time_ms = self.frozen_at_ms
        return self.footage.onset_ms + time_ms if self.footage.video else self.footage.screenshot_at(time_ms)

    def still_at(self, time_ms: float) -> Still:
        """The picture of a moment. It is read unless it was the last to be asked for."""
        source = self.source_at(time_ms)
        if self._latest.source != source:
            pixels = _read_picture(source) if isinstance(source, Path | None) else self._read_frame(source)
            self._latest = Still(self.stimulus, source, pixels)
        return self._latest

    def picture(self, time_ms: float, part: Box, size_px: tuple[int, int]) -> Image:
        """A `part` of the stimulus in BGR, at a size. The caller must not draw on it."""
        return self.still_at(time_ms).picture(part, size_px)

    def close(self) -> None:
        """Release any video. It is opened again if need be."""
        if self._video:
            self._video.close()
            self._video = None

    def _read_frame(self, time_ms: float) -> Image:
        """Where the video is damaged, the stimulus's own picture stands for it."""
        import av  # FFmpeg is loaded only for a study that needs it.

        from app.analysis.video_reader import VideoReader

        assert self.footage and self.footage.video, "Only a video has a time for its source."
        try:
            self._video = self._video or VideoReader(self.footage.video)
            frame = self._video.frame_at(time_ms, (self.stimulus.width_px, self.stimulus.height_px))
        except av.FFmpegError:
            self.close()
            frame = None
        return _read_picture(self.stimulus.picture) if frame is None else cv2.cvtColor(frame, cv2.COLOR_BGRA2BGR)


def _read_picture(path: Path | None) -> Image:
    if path:
        with suppress(OSError, UserError):
            return read_image(path)
    return BLANK
