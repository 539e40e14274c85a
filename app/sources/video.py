"""Frames from a video file."""

import errno
import os
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo, Frame
from app.sources.source import Source
from app.sources.video_clock import RESTART_MS, VideoClock
from models.errors import UserError
from models.geometry import Image

if TYPE_CHECKING:
    import av

ROTATIONS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
"""By the angle in a rotation tag, in degrees counterclockwise."""
MAX_UNREAD_S = 0.5
"""A file that states a length more than this beyond its last packet has been cut short."""


class Video(Source):
    """A video's frames, turned upright, at their own times."""

    camera = CameraInfo(clock="video")

    def __init__(self, name: str) -> None:
        # Imported here so that the window, which opens only cameras, never loads a second FFmpeg beside OpenCV's.
        import av
        from av.video.reformatter import Colorspace, VideoReformatter

        from app.sources.decoder import Decoder
        from app.sources.packets import PacketReader

        self._path = Path(name)
        refusal = UserError(f"The file {self._path} is damaged or is not a video.")
        try:
            self._reader = PacketReader(self._path)
        except av.FFmpegError as error:
            if not os.access(self._path, os.R_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES), name) from error
            raise refusal from error
        self.length = self._reader.stream.frames or None
        self._decoder = Decoder(self._reader)
        # Under BT.601, whatever the file is tagged with, the grey of the eyes is the very brightness that was stored.
        self._convert_to_bgr = partial(
            VideoReformatter().reformat,
            format="bgr24",
            src_colorspace=Colorspace.ITU601,
            interpolation="BICUBIC",
            threads=1,
        )
        rate_hz = self._reader.stream.guessed_rate
        self._clock = VideoClock(1000 / float(rate_hz) if rate_hz else NOMINAL_INTERVAL_MS)
        self._next_number = 0

        frames = self._read_frames()
        first = next(frames, None)
        if first is None:
            self.close()
            raise refusal
        self._frames = chain([first], frames)

    @classmethod
    def accepts(cls, name: str) -> bool:
        path = Path(name)
        return path.exists() and not path.is_dir()

    def read(self) -> Frame | None:
        return next(self._frames, None)

    def close(self) -> None:
        self._reader.close()

    def _read_frames(self) -> Iterator[Frame]:
        image = None
        for decoded, following in pairwise(chain(self._decoder, [None])):
            assert decoded, "Only the last to follow is None."
            image = self._to_upright_bgr(decoded.picture)
            stamp_ms = self._believable_stamp_ms(decoded.picture, following.picture if following else None)
            frames_lost = decoded.frames_lost
            if decoded.follows_hole and stamp_ms is not None:
                frames_lost = max(frames_lost, self._clock.frames_before(stamp_ms))
            if frames_lost:
                yield from self._stand_in_for_lost(frames_lost, image, stamp_ms)
            yield self._number(self._clock.time_ms(self._next_number, stamp_ms), image)
        if image is not None:
            yield from self._stand_in_for_lost(self._decoder.frames_lost, image, None)
        if self._reader.unread_s > MAX_UNREAD_S:
            self.damage = f"The video {self._path} ends early: its last {self._reader.unread_s:.1f} s are missing."

    def _stand_in_for_lost(self, count: int, nearest: Image, next_stamp_ms: float | None) -> Iterator[Frame]:
        for time_ms in self._clock.lost_times_ms(count, next_stamp_ms):
            yield self._number(time_ms, nearest).as_unreadable()

    def _number(self, time_ms: float, image: Image) -> Frame:
        self._next_number += 1
        return Frame(self._next_number - 1, time_ms, image)

    def _believable_stamp_ms(self, picture: av.VideoFrame, following: av.VideoFrame | None) -> float | None:
        """None if it has leapt ahead alone, which would otherwise look like a long pause."""
        stamp_ms = self._stamp_ms(picture)
        following_ms = self._stamp_ms(following) if following else None
        if stamp_ms is None or following_ms is None or stamp_ms < following_ms + RESTART_MS:
            return stamp_ms
        return None

    def _stamp_ms(self, picture: av.VideoFrame) -> float | None:
        """From the video's start. A bare stream, such as a Raspberry Pi's .h264, has a rate and no timestamps."""
        stream = self._reader.stream
        ticks = picture.best_effort_timestamp
        if ticks is None or not stream.time_base:
            return None
        return 1000 * float(stream.time_base) * (ticks - (stream.start_time or 0))

    def _to_upright_bgr(self, picture: av.VideoFrame) -> Image:
        # The copy frees FFmpeg's aligned buffer at once. Freed later, it is hemmed in by whatever the caller has kept
        # of the frame meanwhile, and glibc does not use it for the next: a calibration would hold every frame's memory.
        image: Image = self._convert_to_bgr(picture).to_ndarray().copy()
        return turn_upright(image, picture.rotation)


def turn_upright(image: Image, rotation_deg: int) -> Image:
    """A frame's pixels as its rotation tag says that they are to be shown."""
    rotation = ROTATIONS.get(rotation_deg % 360)
    return image if rotation is None else cv2.rotate(image, rotation)
