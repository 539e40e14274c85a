"""The accuracy as it is now, from the errors that known looks had before they were learned from."""

from collections import deque
from collections.abc import Collection, Iterable
from statistics import median

from calibration.validation.quality import GazeError

RECENT_LOOKS = 11
MIN_LOOKS = 3
"""One or two might be clicks that were made without looking."""


class RunningAccuracy:
    """The median error of the latest looks.

    Looks that are not believed count too. Otherwise a tracker that had gone wrong would disbelieve every look, and keep
    its good figure. A median is little moved by the few that really are strays.
    """

    def __init__(self) -> None:
        self._errors: deque[GazeError] = deque(maxlen=RECENT_LOOKS)

    def add(self, errors: Iterable[GazeError]) -> None:
        """Count some more looks."""
        self._errors.extend(errors)

    def restart(self, errors: Iterable[GazeError]) -> None:
        """Count only these looks, and those to come."""
        self._errors.clear()
        self.add(errors)

    @property
    def error(self) -> GazeError | None:
        """None until there are enough looks."""
        if len(self._errors) < MIN_LOOKS:
            return None
        return median_of(self._errors)


def median_of(errors: Collection[GazeError]) -> GazeError:
    """The median in each unit."""
    return GazeError(px=median(each.px for each in errors), deg=median(each.deg for each in errors))
