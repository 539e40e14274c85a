"""The result of a validation, as stored in profiles and recordings."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from calibration.screen import Millimetres

GOOD_DEG = 2.0
"""An accuracy under this is good."""
FAIR_DEG = 4.0
"""An accuracy under this is at least fair. Anything else is poor."""

Point = tuple[FiniteFloat, FiniteFloat]
Method = Literal["new targets", "targets left out"]
Verdict = Literal["good", "fair", "poor"]


class TargetResult(BaseModel, frozen=True):
    """One target, and the unfiltered points that were measured while it was shown."""

    target_px: Point
    gaze_px: list[Point]

    def scaled(self, factor: float) -> TargetResult:
        """The same result on a screen with `factor` times as many pixels along each side."""

        def scale(point: Point) -> Point:
            x, y = point
            return round(x * factor, 1), round(y * factor, 1)

        return TargetResult(target_px=scale(self.target_px), gaze_px=[scale(point) for point in self.gaze_px])


class Validation(BaseModel, frozen=True):
    """How well a calibration does at targets that its fit never saw."""

    method: Method
    accuracy_px: float | None
    accuracy_deg: float | None
    """The mean offset at new targets, or the median sample's error at targets left out. None if there is no measure."""
    precision_px: float | None
    precision_deg: float | None
    """The root mean square step between raw samples, averaged over targets. None without consecutive frames."""
    tracked: float
    """The share of the frames that gave a point."""
    distance_mm: Millimetres
    """From the eyes to the screen, by which pixels became degrees."""
    estimated: bool
    """Whether the degrees rest on a screen size or distance that nobody measured."""
    verdict: Verdict
    cause: str
    """For the user: the likely reason why it is not good, and what to do."""
    targets: list[TargetResult]
    measured: datetime | None = None
    """When the person looked at these targets. Recordings from 0.2.0 and earlier do not say."""
    model_sha256: str | None = None
    """The weights that it holds for. Files from 0.2.0 and earlier do not say."""

    def scaled(self, factor: float) -> Validation:
        """The same result on a screen with `factor` times as many pixels along each side."""
        changes = {
            "accuracy_px": None if self.accuracy_px is None else self.accuracy_px * factor,
            "precision_px": None if self.precision_px is None else self.precision_px * factor,
            "targets": [target.scaled(factor) for target in self.targets],
        }
        return self.model_copy(update=changes)

    def describe(self) -> str:
        """The verdict, the accuracy, its date and any cause, to follow a profile's name and a colon."""
        when = f", measured on {self.measured:%Y-%m-%d at %H:%M}" if self.measured else ""
        accuracy = f"{self.describe_accuracy()}{when}" if self.accuracy_deg is not None else "no accuracy"
        return f"{self.verdict}, {accuracy}. {self.cause}".strip()

    def describe_accuracy(self) -> str:
        """The accuracy as users read it, such as "1.2°, 45 px"."""
        return self._describe(self.accuracy_deg, self.accuracy_px)

    def describe_precision(self) -> str:
        """The precision as users read it."""
        return self._describe(self.precision_deg, self.precision_px)

    def _describe(self, degrees: float | None, pixels: float | None) -> str:
        if degrees is None:
            return "not measured"
        caveat = " (estimated)" if self.estimated else ""
        return f"{degrees:.1f}°{caveat}, {pixels:.0f} px"
