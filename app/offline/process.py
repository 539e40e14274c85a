"""Tracks gaze through a source and saves a recording."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from app.analysis.summary import RecordingSummary, explain_unfinished, finish_recording
from app.offline.listed_looks import ListedLearning
from app.offline.pipeline import Pipeline
from app.sources.frame import CameraInfo, Frame
from app.sources.stopped import Stopped
from app.storage.recorder import Recorder
from app.storage.targets import Targets
from app.study.trials_file import ListedTrial, trial_events
from app.tracking.changes import ChangeTally
from app.tracking.sample import FrameResult, State
from app.tracking.tracker import Tracker
from calibration.fitted import Calibration
from calibration.profile import Profile
from models.errors import UserError
from models.network import GazeNetwork

FLIPPED = "Either this source or the calibration was mirrored, and that has been allowed for."


class ProcessOptions(NamedTuple):
    """The choices of `gaze-tracker process`."""

    any_face: bool = False
    targets: Targets | None = None
    """Known looks during the source."""
    as_live: bool = False
    """Whether each frame uses only the looks before it."""
    keeps_eye_data: bool = False
    participant: str = ""
    trials: Sequence[ListedTrial] = ()


USUAL_OPTIONS = ProcessOptions()


def process_frames(
    frames: Iterator[Frame],
    camera: CameraInfo,
    calibration: Calibration,
    network: GazeNetwork,
    folder: Path,
    options: ProcessOptions = USUAL_OPTIONS,
) -> RecordingSummary:
    """Record into `folder` until the frames end, or raise `Stopped`.

    If anything fails, a file's recording is taken back. A camera's is kept, since it cannot be made again.
    """
    with closing(Tracker(network)) as tracker:
        profile, person, learner = calibration
        tracker.use(person)
        first = next(frames, None)
        if first is None:
            raise UserError("The source gave no frames.")
        if camera.is_live:  # A file's later frames may have the right shape.
            profile.check_frame_size(first.size)
        maps_again = options.targets is not None and not options.as_live
        recorder = Recorder(
            folder,
            profile,
            network,
            camera,
            participant=options.participant,
            learner=learner if maps_again else None,
            keeps_eye_data=options.keeps_eye_data,
        )
        listed = ListedLearning(options.targets, calibration, recorder) if options.targets else None
        pipeline = Pipeline(tracker, camera, options.any_face, listed)
        changes = ChangeTally()
        try:
            for event in trial_events(options.trials, profile.screen):
                recorder.log(event)
            with closing(pipeline.track(chain([first], frames))) as results:
                summary = _record(_requiring_participant(results, profile), recorder, changes, listed)
            unfilmed = _check_trials(options.trials, summary)
        except BaseException as error:
            if not (camera.is_live and recorder.tally.rows):
                recorder.discard()
                raise
            with suppress(OSError, UserError):
                finish_recording(recorder)
            if isinstance(error, OSError):
                raise explain_unfinished(error, folder) from error
            raise
        notes = [f"Profile: {profile.validation.describe()}", *changes.describe(), *unfilmed]
        if listed:
            notes.append(listed.describe())
        if tracker.is_flipping:
            notes.append(FLIPPED)
        return summary._replace(notes=tuple(notes))


def _check_trials(trials: Sequence[ListedTrial], summary: RecordingSummary) -> list[str]:
    """A sentence if some trials start after the last frame. Raises `UserError` if all do, as on another clock."""
    late = [trial for trial in trials if trial.start_ms > 1000 * summary.seconds]
    if not late or summary.was_stopped:
        return []
    if len(late) == len(trials):
        raise UserError(
            f"Every trial starts after the video's {summary.seconds:.1f} s. Times count from its first frame."
        )
    return [f"{len(late)} of the {len(trials)} trials start after the last frame, from line {late[0].line} on."]


def _record(
    results: Iterable[FrameResult], recorder: Recorder, changes: ChangeTally, listed: ListedLearning | None
) -> RecordingSummary:
    was_stopped = False
    try:
        for result in results:
            assert result.sample, "A tracker with a person gives a sample for every frame."
            recorder.write(result.sample, result.face)
            changes.add(result.sample)
    except Stopped:
        was_stopped = True
    if listed:
        listed.finish(was_stopped)
    return finish_recording(recorder)._replace(was_stopped=was_stopped)


def _requiring_participant(results: Iterable[FrameResult], profile: Profile) -> Iterator[FrameResult]:
    """The results. Raises `UserError` at the end if none of them showed the participant."""
    states: set[State] = set()
    for result in results:
        if result.sample:
            states.add(result.sample.state)
        yield result
    if states & {"tracked", "blink"}:
        return
    if "other_face" in states:
        raise UserError(
            "No face in the source is like the one in the profile. If it is the same person, add --any-face."
        )
    if "no_face" not in states:
        profile.check_frame_size(result.frame.size)
    raise UserError("No face was found in any frame.")
