"""Counts the ways in which a run of frames differed from the calibration, for a user who is not watching."""

from collections import Counter

from app.tracking.sample import GazeSample
from calibration.mapping.mapper import Change

MIN_SHARE = 1 / 3
"""A change is worth telling if it holds for this share of the tracked frames."""
DESCRIPTIONS: dict[Change, str] = {
    "face": "part of the face seemed covered, as by a mask",
    "picture": "the eyes were harder to read than in the calibration, as in dimmer light",
    "posture": "the head was outside the range that was calibrated",
}


class ChangeTally:
    """Takes each sample in turn."""

    def __init__(self) -> None:
        self._counts: Counter[Change] = Counter()

    def add(self, sample: GazeSample) -> None:
        """Count a sample, if it has a point."""
        if sample.state == "tracked":
            self._counts[sample.change] += 1

    def describe(self) -> list[str]:
        """A sentence for each common change."""
        shares = {change: self._counts[change] / max(self._counts.total(), 1) for change in DESCRIPTIONS}
        return [
            f"In {share:.0%} of the tracked frames {DESCRIPTIONS[change]}, so expect a larger error."
            for change, share in shares.items()
            if share >= MIN_SHARE
        ]
