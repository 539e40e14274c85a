"""A count of what became of a recording's frames."""

from collections import Counter
from dataclasses import dataclass, field

from app.tracking.sample import GazeSample, State


@dataclass
class Tally:
    """It grows as the rows are written."""

    states: Counter[State] = field(default_factory=Counter)
    repeated: int = 0
    """The rows that only repeat the one before."""
    frames: int = 0
    """All that the source gave, with a row or without."""
    gaps_ms: float = 0.0
    """How long a camera's gaps lasted, in all."""

    def add(self, sample: GazeSample, frame: int) -> None:
        """Count a row. `frame` is its number within the recording."""
        self.states[sample.state] += 1
        self.repeated += sample.repeated
        self.frames = frame + 1

    @property
    def rows(self) -> int:
        return self.states.total()

    @property
    def dropped(self) -> int:
        """The frames that have no row, since the tracker had no time for them."""
        return self.frames - self.rows
