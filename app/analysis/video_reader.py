"""Finds the frame that a video shows at any time."""

import math
from collections.abc import Iterator
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from app.sources.packets import OPTIONS
from app.study.video import VideoFrame
from models.geometry import Image

MAX_DECODED_AHEAD_MS = 3000.0
"""To a time further ahead than this, it is quicker to seek."""
FIRST_STEP_BACK_MS = 1000.0
ROUNDING_MS = 1e-3


class VideoReader:
    """An open video. Its methods raise `av.FFmpegError` if it is damaged."""

    def __init__(self, path: Path) -> None:
        options = {"protocol_whitelist": OPTIONS["protocol_whitelist"]}
        self._container = av.open(f"file:{path.absolute()}", container_options=options)
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream):
            raise av.InvalidDataError(0, "It holds no video", str(path))
        self._stream = stream
        self._reformatter = VideoReformatter()
        self._wanted_s = -math.inf
        """The time that is being looked for, on the file's own clock."""
        self._frames = self._decode()
        self._shown: av.VideoFrame | None = None
        self._next = next(self._frames, None)
        self._first_s = (self._next.time if self._next else None) or 0.0

    def frame_at(self, time_ms: float, size_px: tuple[int, int]) -> Image | None:
        """The BGRA frame that is on show at a time from the first frame. After the end, that is the last."""
        self._wanted_s = self._first_s + time_ms / 1000
        is_behind = self._shown is not None and self._time_ms(self._shown) > time_ms + ROUNDING_MS
        is_far_ahead = self._next is not None and time_ms - self._time_ms(self._next) > MAX_DECODED_AHEAD_MS
        if is_behind or is_far_ahead:
            self._seek(time_ms)
        while self._next and (self._shown is None or self._time_ms(self._next) <= time_ms + ROUNDING_MS):
            self._shown = self._next
            self._next = next(self._frames, None)
        if self._shown is None:
            return None
        return VideoFrame(0, time_ms, math.nan, self._shown, size_px).to_bgra(size_px, self._reformatter)

    def close(self) -> None:
        """Release the file."""
        self._container.close()

    def _time_ms(self, frame: av.VideoFrame) -> float:
        return 1000 * ((frame.time or 0.0) - self._first_s)

    def _decode(self) -> Iterator[av.VideoFrame]:
        """The frames from here on, but for those that nothing needs.

        Packets are not in the order in which they are shown. One is not needed if a frame that follows it, and is due
        by the wanted time, has been read already, and if no other frame is built on it.
        """
        latest_due_s = -math.inf
        for packet in self._container.demux(self._stream):
            time_s = math.nan if packet.pts is None else float(packet.pts * packet.time_base)
            self._stream.cctx.skip_frame = "NONREF" if time_s < latest_due_s else "DEFAULT"
            if latest_due_s < time_s <= self._wanted_s:
                latest_due_s = time_s
            yield from self._stream.decode(packet)

    def _seek(self, time_ms: float) -> None:
        """A file with no index can land after the time, and is then tried ever earlier."""
        back_ms = 0.0
        while True:
            target_s = max(self._first_s + (time_ms - back_ms) / 1000, 0)
            self._container.seek(round(target_s * av.time_base))
            self._frames = self._decode()
            self._shown = None
            self._next = next(self._frames, None)
            if target_s == 0 or (self._next and self._time_ms(self._next) <= time_ms + ROUNDING_MS):
                return
            back_ms = max(2 * back_ms, FIRST_STEP_BACK_MS)
