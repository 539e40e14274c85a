"""Calibrating and tracking without a window."""

from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import numpy as np

from app.analysis.summary import summarize
from app.live.events import RecordingSaved
from app.sources.frame import CameraInfo, Clock, Frame
from app.sources.source import Source
from app.storage.recorder import Recorder
from app.tracking.sample import State
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array, image_size
from models.network import load_network

MAX_LOOKS = 900
"""More frames add time and size to a profile, and no accuracy."""
STRANGER = "No face in the source is like the one in the profile. If it is the same person, add --any-face."


def calibrate(
    frames: Iterable[Frame], targets_px: dict[int, Array], screen: Screen, model: Path | None = None
) -> Profile:
    numbers = np.array(sorted(targets_px))
    wanted = set(numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), MAX_LOOKS)).round().astype(int)])
    looks: list[CalibrationSample] = []
    with closing(Tracker(load_network(model))) as tracker:
        for frame in frames:
            # A video's other frames are followed too, since its landmarks carry over from frame to frame.
            sighting = tracker.find_face(frame) if frame.number in wanted or not frame.still else None
            if sighting and frame.number in wanted:
                looks.append(CalibrationSample(frame.time_ms, targets_px[frame.number], sighting))
            if frame.number == numbers[-1]:
                break
        else:
            raise UserError(
                f"The targets run to frame {numbers[-1]}, past the end of the source (frames count from 0)."
            )
        person = PersonModel(looks, screen, tracker.network)
    validation = person.cross_validate(consecutive=not frame.still and len(wanted) == len(numbers))
    return Profile(screen, "", validation, looks)


def process(source: Source, profile: Profile, folder: Path, model: Path | None, any_face: bool) -> RecordingSaved:
    """A camera's recording is kept whatever happens, since it cannot be made again."""
    with closing(Tracker(load_network(model))) as tracker:
        tracker.use(PersonModel(profile.samples, profile.screen, tracker.network))
        if (first := next(source.frames, None)) is None:
            raise UserError("The source gave no frames.")
        profile.check_frame_size(image_size(first.image))
        clock: Clock = "capture" if source.camera else "nominal" if first.still else "video"
        recorder = Recorder(folder, profile, tracker.network, CameraInfo(source.camera, clock))
        states: set[State] = set()
        try:
            for frame in chain([first], source.frames):
                if not source.camera:
                    profile.check_frame_size(image_size(frame.image))
                if sample := tracker.track(frame, any_face).sample:
                    recorder.write(sample)
                    states.add(sample.state)
                if source.seconds is not None and recorder.elapsed_ms(frame.time_ms) >= 1000 * source.seconds:
                    break
            if not states & {"tracked", "blink"}:
                raise UserError(STRANGER if "other_face" in states else "No face was found in any frame.")
        except BaseException as error:
            if not source.camera:
                recorder.discard()
                raise
            if not isinstance(error, KeyboardInterrupt):
                with suppress(OSError, UserError):
                    recorder.finish()
                    summarize(folder, afresh=True)
                raise
        recorder.finish()
        return RecordingSaved(*summarize(folder, afresh=True))
