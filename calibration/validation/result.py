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
    """The root mean square step between raw samples, averaged over targets. None without consecutive frames."""
    tracked: float
    distance_mm: Millimetres
    estimated: bool
    """Whether the degrees rest on a screen size or distance that nobody measured."""
    verdict: Literal["good", "fair", "poor"]
    cause: str
    targets: list[TargetResult]

    def scaled(self, factor: float) -> "Validation":
        """The same result on a screen with `factor` times as many pixels along each side."""

        def times(point: Point) -> Point:
            return round(point[0] * factor, 1), round(point[1] * factor, 1)

        targets = [
            TargetResult(target_px=times(t.target_px), gaze_px=list(map(times, t.gaze_px))) for t in self.targets
        ]
        sizes = {name: (value := getattr(self, name)) and value * factor for name in ("accuracy_px", "precision_px")}
        return self.model_copy(update=sizes | {"targets": targets})

    def describe(self, measure: Literal["accuracy", "precision"]) -> str:
        degrees, pixels = getattr(self, f"{measure}_deg"), getattr(self, f"{measure}_px")
        if degrees is None:
            return "not measured"
        return f"{degrees:.1f}°{' (estimated)' if self.estimated else ''}, {pixels:.0f} px"
