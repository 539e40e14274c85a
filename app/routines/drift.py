"""The one-point drift check: two seconds on a central target, and a shift of every later point."""

import numpy as np

from app.routines.check import Check, Drift
from app.routines.routine import Context, Routine
from app.routines.sequence import follow_targets
from calibration.fitted import Calibration
from calibration.layout import CENTRE
from calibration.validation.quality import separation_deg
from models.errors import UserError

MAX_DRIFT_DEG = 10.0


def measure_drift(context: Context, calibration: Calibration) -> Routine[Drift]:
    """The shift that would put the median gaze on the target."""
    screen = calibration.profile.screen
    glimpses = yield from follow_targets(context, [CENTRE], screen, lambda _: "Look at the centre of the dot.")
    points_px = [glimpse.raw_point_px for glimpse in glimpses if glimpse.raw_point_px is not None]
    if not points_px:
        raise UserError("Drift was not corrected, because your open eyes could not be seen.")
    target_px = CENTRE * screen.size_px
    gaze_px = np.median(points_px, axis=0)
    if separation_deg(gaze_px, target_px, screen, calibration.profile.validation.distance_mm) > MAX_DRIFT_DEG:
        raise UserError("Your gaze was too far from the dot to be drift, so look right at it or calibrate again.")
    return Drift(target_px - gaze_px, glimpses[-1].sample)


DRIFT_CHECK = Check(
    title="Correct drift",
    key="D",
    description="Look at one dot for two seconds. It helps after a break or with a saved profile.",
    run=measure_drift,
)
