"""Calibrating and tracking without a window."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain
from pathlib import Path

import numpy as np

from app.events import RecordingSaved
from app.recording.format import Clock
from app.recording.recorder import Recorder
from app.sources.capture import Capture
from app.sources.frame import Frame, LiveCamera
from app.tracker import Tracker
from calibration.mapper import Mapper
from calibration.profile import Look, Profile
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array

MOST_LOOKS = 900
"""More frames add time and size to a profile, and no accuracy."""
SILENCE_S = 10.0


def calibrate(frames: Iterable[Frame], targets_px: dict[int, Array], screen: Screen) -> Profile:
    numbers = np.array(sorted(targets_px))
    wanted = set(numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), MOST_LOOKS)).round().astype(int)])
    looks: list[Look] = []
    with closing(Tracker()) as tracker:
        for frame in frames:
            # A video's other frames are followed too, since its landmarks carry over from frame to frame.
            sighting = tracker.sight(frame) if frame.number in wanted or not frame.still else None
            if sighting and frame.number in wanted:
                if looks and sighting.frame_size != looks[0].sighting.frame_size:
                    raise UserError(f"Frame {frame.number} differs in size from the frames before it.")
                looks.append(Look(frame.time_ms, targets_px[frame.number], sighting))
            if frame.number == numbers[-1]:
                break
        else:
            raise UserError(
                f"The targets run to frame {numbers[-1]}, past the end of the source (frames count from 0)."
            )
        mapper = Mapper(looks, screen, tracker.network)
    validation = mapper.cross_validate(consecutive=not frame.still and len(wanted) == len(numbers))
    return Profile(datetime.now().astimezone(), screen, "", validation, looks)


def process(
    frames: Iterator[Frame], profile: Profile, folder: Path, camera: str = "", seconds: float | None = None
) -> RecordingSaved:
    """`camera` names a live source. Its recording is kept whatever happens, since it cannot be made again."""
    with closing(Tracker()) as tracker:
        tracker.use(Mapper(profile.looks, profile.screen, tracker.network))
        first = next(frames)
        profile.check_frame_size(first.image.shape[1::-1])
        clock: Clock = "capture" if camera else "nominal" if first.still else "video"
        recorder = Recorder(folder, profile, tracker.network, camera, clock, seconds)
        found_face = False
        try:
            for frame in chain([first], frames):
                profile.check_frame_size(frame.image.shape[1::-1])
                if sample := tracker.track(frame).sample:
                    recorder.write(sample)
                    found_face |= sample.state != "no_face"
                if recorder.is_due:
                    break
            if not found_face:
                raise UserError("No face was found in any frame.")
        except BaseException as error:
            if not camera:
                recorder.discard()
                raise
            if not isinstance(error, KeyboardInterrupt):
                recorder.finish()
                raise
        return recorder.finish()


def live_frames(camera: LiveCamera) -> Iterator[Frame]:
    with closing(Capture(camera)) as capture:
        while frame := capture.newest(SILENCE_S):
            yield frame
    raise UserError(f"The camera “{camera.name}” stopped sending frames.")
