"""The one-point drift check: two seconds on a central target, and a shift of every later point."""

from collections.abc import Callable, Generator

import numpy as np

from app.live.events import TargetShown
from app.routines.sequence import TargetSequence
from app.tracking.sample import FrameResult
from calibration.layout import CENTRE
from calibration.profile import Profile
from calibration.validation.quality import separation_deg
from models.errors import UserError
from models.geometry import Array

MAX_DRIFT_DEG = 10.0


def check_drift(
    profile: Profile, show: Callable[[TargetShown], None]
) -> Generator[None, FrameResult, tuple[Array, FrameResult]]:
    """Send it each frame until it returns the shift that is still needed, in pixels, and the last frame."""
    screen, points_px = profile.screen, {}
    routine = TargetSequence([CENTRE], screen)
    show(TargetShown((CENTRE[0], CENTRE[1]), "Look at the centre of the dot."))
    while routine.target is not None:
        tracked = yield
        routine.feed(tracked)
        if tracked.sample and tracked.sample.raw_point_px is not None:
            points_px[tracked.frame.time_ms] = tracked.sample.raw_point_px
    settled = [points_px[look.time_ms] for look in routine.samples if look.time_ms in points_px]
    if not settled:
        raise UserError("Drift was not corrected, because your open eyes could not be seen.")
    target_px, gaze_px = CENTRE * screen.size_px, np.median(settled, axis=0)
    if separation_deg(gaze_px, target_px, screen, profile.validation.distance_mm) > MAX_DRIFT_DEG:
        raise UserError("Your gaze was too far from the dot to be drift, so look right at it or calibrate again.")
    return target_px - gaze_px, tracked
