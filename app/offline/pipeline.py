"""Takes a source's frames through the tracker, for a recording.

A file's frames need not wait for each other. One thread decodes them, a second finds the face, and the caller's
measures them in batches. The results are those of taking one frame at a time.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

import numpy as np

from app.offline.listed_looks import ListedLearning
from app.offline.read_ahead import read_ahead
from app.sources.frame import CameraInfo, Frame
from app.tracking.gate import FrameGate, Held
from app.tracking.participant import Found
from app.tracking.sample import FrameResult
from app.tracking.tracker import Tracker
from models.geometry import same_aspect_ratio

DECODED_AHEAD = 4
BATCH_FRAMES = 16
BATCHES_AHEAD = 2

type Batch = list[Found | Held]


class Pipeline:
    """The path of one source's frames, through a tracker that has its person."""

    def __init__(self, tracker: Tracker, camera: CameraInfo, any_face: bool, listed: ListedLearning | None) -> None:
        assert tracker.person, "Only a calibrated tracker gives samples to record."
        self._frame_size = tracker.person.frame_size
        self._gate = FrameGate(tracker, camera)
        self._is_live = camera.is_live
        self._any_face = any_face
        self._listed = listed

    def track(self, frames: Iterator[Frame]) -> Generator[FrameResult]:
        """Each frame's result, in which the frame has lost its picture. Close this before the source."""
        if self._is_live:
            for frame in frames:
                yield from self._measure([self._find(frame)])
            return
        with (
            closing(read_ahead(frames, DECODED_AHEAD)) as decoded,
            closing(read_ahead(_in_batches(map(self._find, decoded)), BATCHES_AHEAD)) as batches,
        ):
            for batch in batches:
                yield from self._measure(batch)

    def _find(self, frame: Frame) -> Found | Held:
        """A frame of another shape is not searched for a face, so that a whole video of them is soon refused."""
        if not frame.unreadable and not same_aspect_ratio(frame.size, self._frame_size):
            return Held(_without_picture(frame), "wrong_shape")
        found = self._gate.find(frame, self._any_face)
        return found._replace(frame=_without_picture(found.frame))

    def _measure(self, batch: Batch) -> Iterator[FrameResult]:
        if self._listed is None:
            yield from self._gate.measure(batch)
            return
        for found in batch:  # A known look may end at any frame, and change how the next is mapped.
            self._listed.prepare_for(found.frame)
            [result] = self._gate.measure([found])
            yield result
            self._listed.take(result)


def _in_batches(frames: Iterable[Found | Held]) -> Iterator[Batch]:
    """Unlike `itertools.batched`, it gives up the frames that it holds before it passes on an error or a stop."""
    batch: Batch = []
    try:
        for frame in frames:
            batch.append(frame)
            if len(batch) == BATCH_FRAMES:
                yield batch
                batch = []
    except Exception, SystemExit:
        yield batch
        raise
    yield batch


def _without_picture(frame: Frame) -> Frame:
    """A black frame of the same size that takes no memory. Batches of large pictures would take gigabytes."""
    return frame._replace(image=np.broadcast_to(np.uint8(0), frame.image.shape))
