"""Tracks gaze through a source and saves a recording."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from app.analysis.summary import RecordingSummary, explain_unfinished, finish_recording
from app.sources.frame import CameraInfo, Frame
from app.sources.stopped import Stopped
from app.storage.recorder import Recorder
from app.tracking.changes import ChangeTally
from app.tracking.gate import FrameGate
from app.tracking.sample import GazeSample, State
from app.tracking.tracker import Tracker
from calibration.fitted import restore
from calibration.profile import Profile
from models.errors import UserError
from models.geometry import same_aspect_ratio
from models.network import GazeNetwork

FLIPPED = "Either this source or the calibration was mirrored, and that has been allowed for."


def process_frames(
    frames: Iterator[Frame],
    camera: CameraInfo,
    profile: Profile,
    network: GazeNetwork,
    folder: Path,
    any_face: bool = False,
) -> RecordingSummary:
    """Record into `folder` until the frames end, or raise `Stopped`.

    If anything fails, a file's recording is taken back. A camera's is kept, since it cannot be made again.
    """
    with closing(Tracker(network)) as tracker:
        profile, person = restore(profile, network)
        tracker.use(person)
        first = next(frames, None)
        if first is None:
            raise UserError("The source gave no frames.")
        if camera.is_live:  # A file's later frames may have the right shape.
            profile.check_frame_size(first.size)
        recorder = Recorder(folder, profile, network, camera)
        samples = _track(chain([first], frames), FrameGate(tracker, camera), profile, any_face)
        changes = ChangeTally()
        try:
            summary = _record(samples, recorder, changes)
        except BaseException as error:
            if not (camera.is_live and recorder.tally.rows):
                recorder.discard()
                raise
            with suppress(OSError, UserError):
                finish_recording(recorder)
            if isinstance(error, OSError):
                raise explain_unfinished(error, folder) from error
            raise
        notes = [f"Profile: {profile.validation.describe()}", *changes.describe()]
        if tracker.is_flipping:
            notes.append(FLIPPED)
        return summary._replace(notes=tuple(notes))


def _record(samples: Iterable[GazeSample], recorder: Recorder, changes: ChangeTally) -> RecordingSummary:
    try:
        for sample in samples:
            recorder.write(sample)
            changes.add(sample)
    except Stopped:
        return finish_recording(recorder)._replace(was_stopped=True)
    return finish_recording(recorder)


def _track(frames: Iterable[Frame], gate: FrameGate, profile: Profile, any_face: bool) -> Iterator[GazeSample]:
    """Each frame's sample. Raises `UserError` at the end if none of them showed the participant."""
    states: set[State] = set()
    for frame in frames:
        sample = _track_frame(frame, gate, profile, any_face)
        states.add(sample.state)
        yield sample
    if states & {"tracked", "blink"}:
        return
    if "other_face" in states:
        raise UserError(
            "No face in the source is like the one in the profile. If it is the same person, add --any-face."
        )
    if "no_face" not in states:
        profile.check_frame_size(frame.size)
    raise UserError("No face was found in any frame.")


def _track_frame(frame: Frame, gate: FrameGate, profile: Profile, any_face: bool) -> GazeSample:
    """A frame of another shape is not searched for a face, so that a whole video of them is soon refused."""
    if not frame.unreadable and not same_aspect_ratio(frame.size, profile.frame_size):
        return GazeSample(frame.time_ms, frame.number, "wrong_shape")
    sample = gate.track(frame, any_face).sample
    assert sample, "A tracker with a person gives a sample for every frame."
    return sample
