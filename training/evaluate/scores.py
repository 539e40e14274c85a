"""How the tracker did on some frames, and whether its confidence foretold that."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from models.geometry import Array


class Scores(NamedTuple):
    """Each field is (frames,), for one person."""

    errors: Array
    """In the unit of the evaluation that measured them."""
    confidence: Array

    @classmethod
    def join(cls, parts: Iterable[Scores]) -> Scores:
        """All the parts' frames, in order."""
        return cls._make(np.concatenate(field) for field in zip(*parts, strict=True))

    def errors_by_confidence(self) -> list[float]:
        """The mean error of the least confident third of the frames, of the middle third, and of the highest."""
        ranked = self.errors[self.confidence.argsort()]
        return [third.mean() for third in np.array_split(ranked, 3)]
