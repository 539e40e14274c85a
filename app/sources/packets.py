"""Reads a video file's frames as they are stored, going on past damage to the container."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av

from models.errors import UserError

OPTIONS = {
    # FFmpeg applies this to whatever a playlist names too, so no file can make it use the network.
    "protocol_whitelist": "file",
    # An AVI is read by its index, which still lists a frame whose own header is gone. No times are made up.
    "fflags": "+sortdts-genpts",
}
BROADCAST_OR_BARE = av.format.Flags.ts_discont | av.format.Flags.no_timestamps
MAX_FAILED_READS = 100
"""After this many in a row, the rest of the file is given up."""
SILENT_ABOUT_HOLES = "matroska,webm", "flv"
"""In these containers FFmpeg passes over damage without a word, and only the packets' places show it."""
MAX_FRAMING_BYTES = 1024
MAX_FRAMING_SHARE = 0.125
"""Between two packets such a container has at most these bytes of its own, and this share of the packet before."""
JOIN_LEAD_FRAMES = 2
"""FFmpeg marks the frame this far before a join."""


class StoredFrame(NamedTuple):
    """A frame before decoding."""

    packet: av.Packet
    is_damaged: bool
    follows_hole: bool
    """Whether part of the file was passed over to reach it, with however many frames that held."""


class PacketReader:
    """The packets of a file's first video stream."""

    def __init__(self, path: Path) -> None:
        """Raises `av.FFmpegError` if the file cannot be opened, and `UserError` if it holds no video."""
        self._container = av.open(f"file:{path.absolute()}", container_options=OPTIONS)
        streams = [each for each in self._container.streams.video if not _is_cover_art(each)]
        if not streams or streams[0].codec_context is None:
            self.close()
            raise UserError(f"The file {path} is not a video, or its codec is one that FFmpeg cannot decode.")
        self.stream = streams[0]
        self.is_broadcast_or_bare = bool(av.format.Flags(self._container.format.flags) & BROADCAST_OR_BARE)
        """Such a file has no index and no stated length, and may begin at any frame."""
        self._skips_damage_silently = self._container.format.name in SILENT_ABOUT_HOLES
        self._reached_s = 0.0

    def __iter__(self) -> Iterator[StoredFrame]:
        frames = self._read_frames()
        return _forgiving_joins(frames) if self._container.format.name == "mpegts" else frames

    @property
    def unread_s(self) -> float:
        """How much of the length that the file states has not been read."""
        if self.is_broadcast_or_bare:
            return 0.0
        stated_s = (self._container.duration or 0) / av.time_base
        if self._container.format.name == "avi" and self.stream.time_base:
            # FFmpeg shortens the duration of an AVI that is cut, but not its count of frames.
            stated_s = float(self.stream.frames * self.stream.time_base)
        return max(stated_s - self._reached_s, 0.0)

    def close(self) -> None:
        """Release the file."""
        self._container.close()

    def _read_frames(self) -> Iterator[StoredFrame]:
        last_possible_byte = None
        has_skipped_bytes = False
        for packet in self._read_every_stream():
            self._note_time(packet)
            if self._skips_damage_silently and packet.pos is not None:
                has_skipped_bytes |= last_possible_byte is not None and packet.pos > last_possible_byte
                last_possible_byte = packet.pos + packet.size * (1 + MAX_FRAMING_SHARE) + MAX_FRAMING_BYTES
            if packet.stream_index == self.stream.index:
                yield StoredFrame(packet, packet.is_corrupt, has_skipped_bytes)
                has_skipped_bytes = False

    def _read_every_stream(self) -> Iterator[av.Packet]:
        failed_reads = 0
        while failed_reads < MAX_FAILED_READS:
            try:
                for packet in self._container.demux():
                    if packet.size:
                        failed_reads = 0
                        yield packet
                return
            except av.FFmpegError, IndexError:  # Damage can look like a new stream, which PyAV has not listed.
                failed_reads += 1

    def _note_time(self, packet: av.Packet) -> None:
        ticks = packet.dts if packet.pts is None else packet.pts
        if ticks is not None and packet.time_base:
            end_s = (ticks + (packet.duration or 0)) * float(packet.time_base)
            self._reached_s = max(self._reached_s, end_s)


def _forgiving_joins(frames: Iterator[StoredFrame]) -> Iterator[StoredFrame]:
    """Where two transport streams were joined, a sound frame is marked as damaged. The mark is taken off it here."""
    waiting: deque[StoredFrame] = deque()
    for frame in frames:
        waiting.append(frame)
        if len(waiting) > JOIN_LEAD_FRAMES:
            earlier = waiting.popleft()
            is_damaged = earlier.is_damaged and not _is_join(earlier.packet, frame.packet)
            yield earlier._replace(is_damaged=is_damaged)
    yield from waiting


def _is_join(marked: av.Packet, later: av.Packet) -> bool:
    """Whether the later packet is a key frame that leaves no time for any frame to have been lost."""
    if not later.is_keyframe or marked.dts is None or later.dts is None or not marked.duration:
        return False
    return round((later.dts - marked.dts) / marked.duration) <= JOIN_LEAD_FRAMES


def _is_cover_art(stream: av.VideoStream) -> bool:
    return bool(stream.disposition & av.stream.Disposition.attached_pic)
