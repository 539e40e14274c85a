"""The one-point drift check: two seconds on a central target, which is then learned from."""

import numpy as np

from app.routines.check import Check, Findings
from app.routines.glimpse import looks_at_dots
from app.routines.routine import Context, Routine
from app.routines.sequence import follow_targets
from calibration.fitted import Calibration
from calibration.layout import CENTRE
from calibration.validation.quality import separation_deg
from models.errors import UserError

MAX_DRIFT_DEG = 10.0


def measure_drift(context: Context, calibration: Calibration) -> Routine[Findings]:
    """A known look at the centre."""
    screen = calibration.profile.screen
    followed = yield from follow_targets(context, [CENTRE], screen)
    points_px = [each.raw_point_px for held in followed.holds for each in held if each.raw_point_px is not None]
    if not points_px:
        raise UserError("Drift was not corrected, because your open eyes could not be seen.")
    target_px = CENTRE * screen.size_px
    gaze_px = np.median(points_px, axis=0)
    if separation_deg(gaze_px, target_px, screen, calibration.profile.validation.distance_mm) > MAX_DRIFT_DEG:
        raise UserError("Your gaze was too far from the dot to be drift, so look right at it or run a quick check.")
    return Findings(looks_at_dots(followed.holds))


DRIFT_CHECK = Check(
    title="Correct drift",
    key="D",
    description="Look at one dot for two seconds. A quick check takes longer, and does more.",
    run=measure_drift,
)
