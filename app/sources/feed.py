"""The one loop that draws frames from a source, for the window and for every command."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import cv2

from app.sources.capture import Capture
from app.sources.clock import now_ms
from app.sources.frame import Frame
from app.sources.source import LiveSource, Source

POLL_S = 0.05
"""The longest that a feed waits for a camera before it hands control back."""


class Silence(NamedTuple):
    """A moment at which a camera, or a file that plays in real time, had no frame to give."""

    time_ms: float
    problem: str
    """What to tell the user. It is empty while the camera is merely slow."""


Feed = Generator[Frame | Silence]


def open_feed(
    source: Source,
    mirrored: bool = False,
    seconds: float | None = None,
    real_time: bool = False,
    on_lost: Callable[[str], None] = lambda problem: None,
) -> Feed:
    """A source's frames, until it ends or `seconds` have passed. The source is closed when the feed is.

    Frames that are `mirrored` are flipped back. In `real_time` a file plays at its own speed, on the cameras' clock.
    `on_lost` is told each time that a camera falls silent.
    """
    is_camera = isinstance(source, LiveSource)
    items = _from_camera(source, on_lost) if isinstance(source, LiveSource) else _from_file(source, real_time)
    # Time counts from the first frame. A camera may never give one, and until it does, time counts from now.
    start_ms = now_ms() if is_camera else 0.0
    has_started = False
    with closing(items):
        for item in items:
            if isinstance(item, Frame) and not has_started:
                has_started = True
                start_ms = item.time_ms
            yield _unmirrored(item) if mirrored else item
            if seconds is not None and _is_past(item, start_ms + 1000 * seconds):
                return


def only_frames(feed: Iterable[Frame | Silence]) -> Iterator[Frame]:
    """A feed's frames, for a reader that has nothing to do in a silence."""
    return (item for item in feed if isinstance(item, Frame))


def _from_camera(source: LiveSource, on_lost: Callable[[str], None]) -> Feed:
    with closing(Capture(source)) as capture:
        was_lost = False
        while True:
            frame = capture.take_newest(POLL_S)
            problem = "" if frame else capture.problem
            if problem and not was_lost:
                on_lost(problem)
            was_lost = bool(problem)
            yield frame or Silence(now_ms(), problem)


def _from_file(source: Source, real_time: bool) -> Feed:
    with closing(source):
        yield from _in_real_time(source) if real_time else source


def _in_real_time(frames: Iterable[Frame]) -> Iterator[Frame | Silence]:
    """Through a pause in the video, control is still handed back as often as a camera would."""
    offset_ms = None
    for frame in frames:
        if offset_ms is None:
            offset_ms = now_ms() - frame.time_ms
        due_ms = frame.time_ms + offset_ms
        while due_ms - now_ms() > 1000 * POLL_S:
            time.sleep(POLL_S)
            yield Silence(now_ms(), problem="")
        time.sleep(max(due_ms - now_ms(), 0) / 1000)
        yield frame._replace(time_ms=due_ms)


def _unmirrored(item: Frame | Silence) -> Frame | Silence:
    return item._replace(image=cv2.flip(item.image, 1)) if isinstance(item, Frame) else item


def _is_past(item: Frame | Silence, end_ms: float) -> bool:
    """A camera that is merely slow gets to give its last frame."""
    is_still_coming = isinstance(item, Silence) and not item.problem
    return item.time_ms >= end_ms and not is_still_coming
