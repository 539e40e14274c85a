"""A calibration from footage in which the targets are known."""

from collections.abc import Iterable
from contextlib import closing

import numpy as np

from app.sources.frame import Frame
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array
from models.network import GazeNetwork

MAX_SAMPLES = 900
"""More frames add time and size to a profile, and no accuracy."""


def calibrate_footage(
    frames: Iterable[Frame], targets_px: dict[int, Array], screen: Screen, network: GazeNetwork
) -> Profile:
    """A profile from the frames whose numbers are in `targets_px`, validated by leaving out each target."""
    wanted = _spread_evenly(sorted(targets_px))
    last_wanted = max(wanted)
    samples = []
    with closing(Tracker(network)) as tracker:
        for frame in frames:
            is_wanted = frame.number in wanted
            # A video's other frames are followed too, since its landmarks carry over from frame to frame.
            face = tracker.find_face(frame) if is_wanted or not frame.still else None
            if face and is_wanted:
                samples.append(CalibrationSample(frame.time_ms, targets_px[frame.number], face))
            if frame.number == last_wanted:
                break
        else:
            raise UserError(
                f"The targets run to frame {last_wanted}, past the end of the source (frames count from 0)."
            )
    are_consecutive = not frame.still and len(wanted) == len(targets_px)
    validation = PersonModel(samples, screen, network).cross_validate(are_consecutive)
    return Profile(screen, camera="", validation=validation, samples=samples)


def _spread_evenly(numbers: list[int]) -> set[int]:
    """At most `MAX_SAMPLES` of the numbers, the first and the last among them."""
    places = np.linspace(0, len(numbers) - 1, min(len(numbers), MAX_SAMPLES))
    return {numbers[round(place)] for place in places}
