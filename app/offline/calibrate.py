"""A calibration from footage in which the targets are known."""

from collections.abc import Callable, Iterable
from contextlib import closing

import numpy as np

from app.offline.participant import choose_participant
from app.sources.frame import Frame
from app.storage.targets import Targets, TimedTargets, check_within_source, target_at
from app.tracking.crowd import CrowdFollower
from app.tracking.repeats import RepeatFinder
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.errors import UserError
from models.face_crop import FaceCrop
from models.geometry import Array
from models.network import GazeNetwork

MAX_SAMPLES = 900
"""More frames add time and size to a profile, and no accuracy."""

OTHER_FACE = "Another face was in view. The one whose eyes followed the targets was calibrated."
MIRRORED = "The footage is mirrored, and that has been allowed for."
Y_UPWARD = "The eyes went up as the targets' y rose, so it was read as counting upward from the bottom of the screen."


def calibrate_footage(
    frames: Iterable[Frame],
    targets: Targets,
    screen: Screen,
    network: GazeNetwork,
    say: Callable[[str], None] = lambda note: None,
) -> Profile:
    """A profile from the frames that have targets, validated by leaving out each target.

    Whatever was found amiss in the input, and put right, goes to `say`.
    """
    by_frame, are_consecutive = _collect(frames, targets)
    samples, had_company = choose_participant(by_frame, network)
    if had_company:
        say(OTHER_FACE)

    person = PersonModel(samples, screen, network)
    if person.following.is_upside_down:
        say(Y_UPWARD)
        samples = [_turn_upright(sample, screen) for sample in samples]
        person = PersonModel(samples, screen, network)
    if person.following.is_mirrored:
        say(MIRRORED)
    return Profile(screen, camera="", validation=person.cross_validate(are_consecutive), samples=samples)


def _collect(frames: Iterable[Frame], targets: Targets) -> tuple[list[list[CalibrationSample]], bool]:
    """A sample for every face in each frame that is kept, and whether those frames follow on from each other."""
    picker = _PickerByNumber(targets) if isinstance(targets, dict) else _PickerByTime(targets)
    by_frame = []
    repeats = RepeatFinder()
    is_picture_used = False
    frame = None
    with closing(CrowdFollower()) as crowd:
        for frame in frames:
            target_px = picker.pick(frame)
            is_wanted = target_px is not None
            # A video's other frames are followed too, since its landmarks carry over from frame to frame.
            faces = crowd.follow(frame) if is_wanted or not frame.still else []
            if _is_new_picture(frame, faces, repeats):
                is_picture_used = False
            if target_px is not None and not is_picture_used:
                is_picture_used = True
                by_frame.append([CalibrationSample(frame.time_ms, target_px, face) for face in faces])
            if picker.is_done(frame):
                break
    if frame is None:
        raise UserError("The source gave no frames.")
    check_within_source(targets, frame)
    return by_frame, not frame.still and picker.takes_all


class _PickerByNumber:
    """Picks at most `MAX_SAMPLES` frames, evenly spread, with the first and the last among them."""

    def __init__(self, targets_px: dict[int, Array]) -> None:
        numbers = sorted(targets_px)
        places = np.linspace(0, len(numbers) - 1, min(len(numbers), MAX_SAMPLES)).round().astype(int)
        self._targets_px = {numbers[place]: targets_px[numbers[place]] for place in places}
        self._last = numbers[-1]
        self.takes_all = len(numbers) <= MAX_SAMPLES

    def pick(self, frame: Frame) -> Array | None:
        return self._targets_px.get(frame.number)

    def is_done(self, frame: Frame) -> bool:
        return frame.number >= self._last


class _PickerByTime:
    """Picks frames so far apart that there are at most about `MAX_SAMPLES`."""

    def __init__(self, targets: TimedTargets) -> None:
        self._targets = targets
        self._interval_ms = (targets.ends_ms - targets.starts_ms).sum() / MAX_SAMPLES
        self._picked_ms = -np.inf
        self.takes_all = True

    def pick(self, frame: Frame) -> Array | None:
        target_px = target_at(self._targets, frame)
        if target_px is None:
            return None
        if frame.time_ms - self._picked_ms < self._interval_ms:
            self.takes_all = False
            return None
        self._picked_ms = frame.time_ms
        return target_px

    def is_done(self, frame: Frame) -> bool:
        return bool(frame.time_ms >= self._targets.ends_ms[-1])


def _is_new_picture(frame: Frame, faces: list[FaceCrop], repeats: RepeatFinder) -> bool:
    """Copies would flatter the precision. Among several faces none is compared, since it might be a portrait."""
    lone_face = faces[0] if len(faces) == 1 and not frame.still else None
    if lone_face and repeats.judge(frame) != "new":
        return False
    repeats.hold(frame, lone_face.landmarks_px if lone_face else None)
    return True


def _turn_upright(sample: CalibrationSample, screen: Screen) -> CalibrationSample:
    x_px, y_px = sample.target_px
    return sample._replace(target_px=np.array([x_px, screen.height_px - y_px]))
