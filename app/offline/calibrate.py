"""A calibration from footage in which the targets are known."""

from collections.abc import Callable, Iterable
from contextlib import closing

import numpy as np

from app.offline.participant import choose_participant
from app.sources.frame import Frame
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
    targets_px: dict[int, Array],
    screen: Screen,
    network: GazeNetwork,
    say: Callable[[str], None] = lambda note: None,
) -> Profile:
    """A profile from the frames whose numbers are in `targets_px`, validated by leaving out each target.

    Whatever was found amiss in the input, and put right, goes to `say`.
    """
    by_frame, are_consecutive = _collect(frames, targets_px)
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


def _collect(frames: Iterable[Frame], targets_px: dict[int, Array]) -> tuple[list[list[CalibrationSample]], bool]:
    """A sample for every face in each frame that is kept, and whether those frames follow on from each other."""
    wanted = _spread_evenly(sorted(targets_px))
    last_wanted = max(wanted)
    by_frame = []
    repeats = RepeatFinder()
    is_picture_used = False
    with closing(CrowdFollower()) as crowd:
        for frame in frames:
            is_wanted = frame.number in wanted
            # A video's other frames are followed too, since its landmarks carry over from frame to frame.
            faces = crowd.follow(frame) if is_wanted or not frame.still else []
            if _is_new_picture(frame, faces, repeats):
                is_picture_used = False
            if is_wanted and not is_picture_used:
                is_picture_used = True
                by_frame.append([CalibrationSample(frame.time_ms, targets_px[frame.number], face) for face in faces])
            if frame.number >= last_wanted:
                return by_frame, not frame.still and len(wanted) == len(targets_px)
    raise UserError(f"The targets run to frame {last_wanted}, past the end of the source (frames count from 0).")


def _is_new_picture(frame: Frame, faces: list[FaceCrop], repeats: RepeatFinder) -> bool:
    """Copies would flatter the precision. Among several faces none is compared, since it might be a portrait."""
    lone_face = faces[0] if len(faces) == 1 and not frame.still else None
    if lone_face and repeats.judge(frame) != "new":
        return False
    repeats.hold(frame, lone_face.landmarks_px if lone_face else None)
    return True


def _spread_evenly(numbers: list[int]) -> set[int]:
    """At most `MAX_SAMPLES` of the numbers, the first and the last among them."""
    places = np.linspace(0, len(numbers) - 1, min(len(numbers), MAX_SAMPLES))
    return {numbers[round(place)] for place in places}


def _turn_upright(sample: CalibrationSample, screen: Screen) -> CalibrationSample:
    x_px, y_px = sample.target_px
    return sample._replace(target_px=np.array([x_px, screen.height_px - y_px]))
