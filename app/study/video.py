"""The frames and the sound of a video that is a stimulus."""

from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from app.sources.decoder import Decoder
from app.sources.frame import NOMINAL_INTERVAL_MS
from app.sources.packets import OPTIONS, PacketReader
from app.sources.video import MAX_UNREAD_S, turn_upright
from app.study.run import Clip
from app.study.sound import FRAME_BYTES, RATE_HZ
from models.errors import UserError
from models.geometry import Image
from models.image_file import UnusableFile

MAX_PIXELS = 4096 * 2304
MAX_LENGTH_MS = 4 * 3600_000
HIGH_DEFINITION_FROM_PX = 720
UNSPECIFIED_COLOURS = 2
"""FFmpeg's number for a video that does not say how its colours are coded."""


class VideoFrame(NamedTuple):
    """A decoded frame."""

    number: int
    time_ms: float
    """From the first frame."""
    duration_ms: float
    picture: av.VideoFrame
    size_px: tuple[int, int]
    """Upright, and in square pixels."""

    def to_bgra(self, size_px: tuple[int, int], reformatter: VideoReformatter) -> Image:
        """Its pixels (height, width, 4), upright and at this size, in the colours that a player would give."""
        picture = self.picture
        width_px, height_px = size_px[::-1] if picture.rotation % 180 else size_px
        is_untagged_hd = picture.colorspace == UNSPECIFIED_COLOURS and picture.height >= HIGH_DEFINITION_FROM_PX
        colours = Colorspace.ITU709 if is_untagged_hd else None
        scaled = reformatter.reformat(picture, width_px, height_px, "bgra", src_colorspace=colours, threads=1)
        return turn_upright(np.ascontiguousarray(scaled.to_ndarray()), picture.rotation)


def read_frames(path: Path) -> Generator[VideoFrame]:
    """Every frame in order. Raises `UnusableFile` at the first that is lost."""
    try:
        reader = PacketReader(path)
    except (av.FFmpegError, UserError) as error:
        raise UnusableFile(path, "is damaged, or is not a video that can be decoded") from error
    with closing(reader):
        if reader.stream.cctx.width * reader.stream.cctx.height > MAX_PIXELS:
            raise UnusableFile(path, "is larger than the limit of 4K")
        rate_hz = reader.stream.guessed_rate
        interval_ms = 1000 / float(rate_hz) if rate_hz else NOMINAL_INTERVAL_MS
        pixel_shape = float(reader.stream.sample_aspect_ratio or 1)
        decoder = Decoder(reader)
        first_s = None
        time_ms = 0.0
        number = -1
        for number, (picture, frames_lost, follows_hole) in enumerate(decoder):
            if frames_lost or follows_hole:
                raise UnusableFile(path, f"is damaged after {time_ms / 1000:.1f} s")
            time_s = number * interval_ms / 1000 if picture.time is None else picture.time
            first_s = time_s if first_s is None else first_s
            time_ms = max(1000 * (time_s - first_s), time_ms)
            size_px = round(picture.width * pixel_shape), picture.height
            upright_px = size_px[::-1] if picture.rotation % 180 else size_px
            yield VideoFrame(number, time_ms, interval_ms, picture, upright_px)
        if number < 0 or decoder.frames_lost or reader.unread_s > MAX_UNREAD_S:
            raise UnusableFile(path, f"is damaged or cut short after {time_ms / 1000:.1f} s")


def inspect(path: Path, sound_file: Path, on_frame: Callable[[], None]) -> tuple[Clip, VideoFrame]:
    """Decode all of a video, and write any sound into `sound_file`. Gives the clip, and a frame that stands for it.

    That frame's number is the highest power of two in the first half, since a video often fades in from black.
    """
    first = poster = candidate = last = None
    with closing(read_frames(path)) as frames:
        for last in frames:
            on_frame()
            if last.time_ms > MAX_LENGTH_MS:
                raise UnusableFile(path, "is longer than the limit of four hours")
            first = first or last
            if last.number.bit_count() <= 1:
                poster = candidate or last
                candidate = last
    assert first and poster and last, "A video with no frame has been refused."
    has_sound = _extract_sound(path, sound_file, first.picture.time or 0.0)
    return Clip(path, last.time_ms + last.duration_ms, sound_file if has_sound else None), poster


def _extract_sound(path: Path, sound_file: Path, first_frame_s: float) -> bool:
    """Write the sound as `Sound` plays it, from the time of the first frame. Gives whether there is any to hear."""
    resampler = av.AudioResampler("s16", "stereo", RATE_HZ)
    is_audible = False
    try:
        with av.open(f"file:{path.absolute()}", container_options=OPTIONS) as container, sound_file.open("wb") as file:
            early_bytes = None
            for frame in container.decode(audio=0) if container.streams.audio else ():
                if early_bytes is None:
                    lead_bytes = FRAME_BYTES * round((first_frame_s - (frame.time or 0.0)) * RATE_HZ)
                    early_bytes = max(lead_bytes, 0)
                    file.seek(max(-lead_bytes, 0))
                for resampled in resampler.resample(frame):
                    samples = resampled.to_ndarray()
                    is_audible |= bool(samples.any())
                    file.write(samples.tobytes()[early_bytes:])
                    early_bytes = max(early_bytes - samples.nbytes, 0)
    except (av.FFmpegError, ValueError) as error:
        raise UnusableFile(path, "has sound that cannot be decoded") from error
    return is_audible
