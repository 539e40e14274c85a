"""The result of a validation, as stored in profiles and recordings."""

from typing import Literal

from pydantic import BaseModel, FiniteFloat

from calibration.screen import Millimetres

GOOD_DEG, FAIR_DEG = 2.0, 4.0

Point = tuple[FiniteFloat, FiniteFloat]
Method = Literal["new targets", "targets left out"]


class TargetResult(BaseModel, frozen=True):
    target_px: Point
    gaze_px: list[Point]


class Validation(BaseModel, frozen=True):
    method: Method
    accuracy_px: float | None
    accuracy_deg: float | None
    """The distance of the mean gaze from each target, averaged over targets. None if no gaze was seen."""
    precision_px: float | None
    precision_deg: float | None
    """The root mean square step between raw samples at one target. None without consecutive frames."""
    tracked: float
    distance_mm: Millimetres
    estimated: bool
    """Whether the degrees rest on a screen size or distance that nobody measured."""
    verdict: Literal["good", "fair", "poor"]
    cause: str
    targets: list[TargetResult]

    def describe(self, measure: Literal["accuracy", "precision"]) -> str:
        degrees, pixels = getattr(self, f"{measure}_deg"), getattr(self, f"{measure}_px")
        if degrees is None:
            return "not measured"
        return f"{degrees:.1f}°{' (estimated)' if self.estimated else ''}, {pixels:.0f} px"
