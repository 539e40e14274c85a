"""The SOURCE of a command: a video, a folder of images or a camera's number."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from app.sources.capture import Capture
from app.sources.clock import now_ms
from app.sources.files import open_footage, unmirror
from app.sources.frame import Frame, LiveCamera
from app.sources.webcam import Webcam

POLL_S = 0.2


class Source(NamedTuple):
    frames: Iterator[Frame]
    length: int | None = None
    camera: str = ""
    """Its name. Files have none."""
    seconds: float | None = None


def open_source(text: str, mirrored: bool, seconds: float | None, warn: Callable[[str], None]) -> Source:
    if not text.isdecimal() or Path(text).exists():
        return Source(*open_footage(Path(text), mirrored), seconds=seconds)
    camera = Webcam(int(text))
    frames = _live_frames(camera, seconds, warn)
    return Source(map(unmirror, frames) if mirrored else frames, None, camera.name, seconds)


def paced(frames: Iterator[Frame]) -> Iterator[Frame]:
    """A file's frames at their own times from now on, stamped as a camera's are."""
    origin_ms = None
    for frame in frames:
        origin_ms = origin_ms or now_ms() - frame.time_ms
        time.sleep(max(origin_ms + frame.time_ms - now_ms(), 0) / 1000)
        yield frame._replace(time_ms=origin_ms + frame.time_ms)


def _live_frames(camera: LiveCamera, seconds: float | None, warn: Callable[[str], None]) -> Iterator[Frame]:
    """A camera that is away is waited for, but not past `seconds`."""
    with closing(Capture(camera)) as capture:
        start_ms, warned = now_ms(), False
        while True:
            if frame := capture.newest(POLL_S):
                warned = False
                yield frame
            elif problem := capture.problem:
                if seconds is not None and now_ms() - start_ms > 1000 * seconds:
                    return
                if not warned:
                    warn(problem)
                warned = True
