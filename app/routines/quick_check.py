"""The quick check: five dots in under eight seconds, which measure the accuracy and are then learned from."""

from app.routines.check import Check, Findings
from app.routines.glimpse import looks_at_dots
from app.routines.routine import Context, Routine
from app.routines.watch import instruct, watch_target
from calibration.fitted import Calibration
from calibration.layout import QUICK_CHECK_TARGETS
from models.errors import UserError

READING_MS = 900.0
ARRIVAL_MS = 650.0
HOLD_MS = 550.0
"""No dot waits for the eyes to settle, as a calibration's do. A look that was missed is simply not believed."""


def check_quickly(context: Context, calibration: Calibration) -> Routine[Findings]:
    """A known look at each dot."""
    screen = calibration.profile.screen
    yield from instruct(context, "Look at each dot.", READING_MS)
    each_dots_glimpses = []
    for target in QUICK_CHECK_TARGETS:
        context.show_dot(target)
        watch = yield from watch_target(target * screen.size_px, ARRIVAL_MS, HOLD_MS)
        each_dots_glimpses.append(watch.glimpses)
    looks = looks_at_dots(each_dots_glimpses)
    if not looks:
        raise UserError("The check changed nothing, because your open eyes could not be seen.")
    return Findings(looks)


QUICK_CHECK = Check(
    title="Quick check",
    key="Q",
    description="Look at five dots, for seven seconds. It brings the accuracy back after you have moved.",
    run=check_quickly,
)
