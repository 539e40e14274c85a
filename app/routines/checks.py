"""The list of every check that the window offers."""

from app.routines.check import Check
from app.routines.drift import DRIFT_CHECK
from app.routines.quick_check import QUICK_CHECK

CHECKS: list[Check] = [
    QUICK_CHECK,
    DRIFT_CHECK,
]
