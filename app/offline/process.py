"""Tracks gaze through a source and saves a recording."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from app.analysis.summary import RecordingSummary, summarize
from app.sources.frame import CameraInfo, Frame
from app.storage.recorder import Recorder
from app.tracking.sample import GazeSample, State
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.profile import Profile
from models.errors import UserError
from models.network import GazeNetwork


def process_frames(
    frames: Iterator[Frame],
    camera: CameraInfo,
    profile: Profile,
    network: GazeNetwork,
    folder: Path,
    any_face: bool = False,
) -> RecordingSummary:
    """Record into `folder` until the frames end.

    If anything fails, a file's recording is taken back. A camera's is kept, since it cannot be made again.
    """
    with closing(Tracker(network)) as tracker:
        tracker.use(PersonModel(profile.samples, profile.screen, network))
        first = next(frames, None)
        if first is None:
            raise UserError("The source gave no frames.")
        profile.check_frame_size(first.size)
        recorder = Recorder(folder, profile, network, camera)
        samples = _track(chain([first], frames), tracker, camera, profile, any_face)
        if camera.is_live:
            _write_or_keep(samples, recorder)
        else:
            _write_or_discard(samples, recorder)
        return _finish(recorder)


def _track(
    frames: Iterable[Frame], tracker: Tracker, camera: CameraInfo, profile: Profile, any_face: bool
) -> Iterator[GazeSample]:
    """Each frame's sample. Raises `UserError` at the end if none of them showed the participant."""
    states: set[State] = set()
    for frame in frames:
        if not camera.is_live:  # A camera's shape may come back, so its frames are only marked.
            profile.check_frame_size(frame.size)
        sample = tracker.track(frame, any_face).sample
        assert sample, "A tracker with a person gives a sample for every frame."
        states.add(sample.state)
        yield sample
    if states & {"tracked", "blink"}:
        return
    if "other_face" in states:
        raise UserError(
            "No face in the source is like the one in the profile. If it is the same person, add --any-face."
        )
    raise UserError("No face was found in any frame.")


def _write_or_keep(samples: Iterable[GazeSample], recorder: Recorder) -> None:
    try:
        for sample in samples:
            recorder.write(sample)
    except BaseException:
        with suppress(OSError, UserError):
            _finish(recorder)
        raise


def _write_or_discard(samples: Iterable[GazeSample], recorder: Recorder) -> None:
    try:
        for sample in samples:
            recorder.write(sample)
    except BaseException:
        recorder.discard()
        raise


def _finish(recorder: Recorder) -> RecordingSummary:
    recorder.finish()
    return summarize(recorder.folder, afresh=True)
