"""The list of every check that the window offers."""

from app.routines.check import Check
from app.routines.drift import DRIFT_CHECK

CHECKS: list[Check] = [
    DRIFT_CHECK,
]
