"""Decodes a video with FFmpeg, going on past damage and keeping count of the frames that it costs.

Most frames are stored as changes to earlier ones. After a damaged frame they still decode, but smeared, which moves
gaze by up to several degrees. So all of them count as lost, up to the next key frame.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import av

from app.sources.packets import PacketReader, StoredFrame


class Decoded(NamedTuple):
    """A picture, and what was lost since the one before."""

    picture: av.VideoFrame
    frames_lost: int
    follows_hole: bool
    """Whether part of the file had to be passed over, so that more frames were lost than could be counted."""


class Decoder:
    """A video's sound pictures, in the order in which they are shown."""

    def __init__(self, reader: PacketReader) -> None:
        self._reader = reader
        self._codec = reader.stream.codec_context
        if self._codec.codec.intra_only:
            # Such a decoder otherwise fills in what it cannot read, and says nothing.
            self._codec.options = {"err_detect": "explode"}
        else:
            # A damaged picture must come out, marked as such, or it could not be counted.
            self._codec.options = {"flags": "+output_corrupt"}
            self._codec.thread_type = "AUTO"

        self.frames_lost = 0
        """Since the last picture that was given."""
        self._follows_hole = False
        self._in_codec: list[int | None] = []
        """The timestamps of the frames that have gone in and not yet come out, in their stored order."""
        self._may_have_joined_midway = reader.is_broadcast_or_bare
        self._awaits_key_frame = False
        self._resumed_at_pts: int | None = None

    def __iter__(self) -> Iterator[Decoded]:
        for stored in self._reader:
            yield from self._take(stored)
        if not self._awaits_key_frame:
            yield from self._decode(None)
        if not self._reader.is_broadcast_or_bare:  # There, a packet may be half of an interlaced frame.
            self.frames_lost += len(self._in_codec)

    def _take(self, stored: StoredFrame) -> Iterator[Decoded]:
        packet = stored.packet
        if packet.is_keyframe and self._may_have_joined_midway:
            self._start_counting()
        if stored.follows_hole or stored.is_damaged:
            yield from self._drain_before_damage()
            self._follows_hole |= stored.follows_hole
        if self._awaits_key_frame and packet.is_keyframe and not stored.is_damaged:
            self._awaits_key_frame = False
            self._resumed_at_pts = packet.pts

        is_shown = not packet.is_discard  # An editor trims a video by marking frames so.
        if self._awaits_key_frame or self._leans_on_lost_frames(packet):
            self.frames_lost += is_shown
            return
        if is_shown:
            self._in_codec.append(packet.pts)
        yield from self._decode(packet)

    def _start_counting(self) -> None:
        """A broadcast begins at its first key frame in any player, so what came before has no number."""
        self._may_have_joined_midway = False
        self._follows_hole = False
        self._awaits_key_frame = False
        self._in_codec.clear()
        self.frames_lost = 0

    def _leans_on_lost_frames(self, packet: av.Packet) -> bool:
        """Whether it is shown before the key frame at which decoding resumed, though it is stored after."""
        if self._resumed_at_pts is None or packet.pts is None or packet.pts == self._resumed_at_pts:
            return False
        if packet.pts > self._resumed_at_pts:
            self._resumed_at_pts = None
            return False
        return True

    def _decode(self, packet: av.Packet | None) -> Iterator[Decoded]:
        """The pictures that a packet releases or, with None, all that the codec still holds."""
        try:
            pictures = self._codec.decode(packet)
        except av.FFmpegError:
            self._wait_for_key_frame()
            return
        yield from self._give(pictures)

    def _drain_before_damage(self) -> Iterator[Decoded]:
        """The pictures that the codec holds, but for those that a lost frame may be shown before."""
        pictures = []
        with suppress(av.FFmpegError):
            pictures = self._codec.decode(None)
        yield from self._give(pictures[: max(len(pictures) - self._codec.reorder_depth, 0)])
        self._wait_for_key_frame()

    def _give(self, pictures: list[av.VideoFrame]) -> Iterator[Decoded]:
        for picture in pictures:
            if picture.is_corrupt:
                self._wait_for_key_frame()
                return
            decoded = Decoded(picture, self.frames_lost, self._follows_hole)
            self._note_release(picture.pts)
            self.frames_lost = 0
            self._follows_hole = False
            yield decoded

    def _note_release(self, pts: int | None) -> None:
        """A packet that is stored and timed before this picture, and has given none, was never meant to be shown."""
        if pts is None or pts not in self._in_codec:
            del self._in_codec[:1]
            return
        place = self._in_codec.index(pts)
        shown_later = [each for each in self._in_codec[:place] if each is None or each > pts]
        self._in_codec[: place + 1] = shown_later

    def _wait_for_key_frame(self) -> None:
        self._codec.flush_buffers()
        self.frames_lost += len(self._in_codec)
        self._in_codec.clear()
        self._awaits_key_frame = True
        self._follows_hole |= self._reader.is_broadcast_or_bare  # It has no index by which to count.
