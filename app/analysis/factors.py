"""What trials can be filtered and compared by: their condition, and the researcher's own columns."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from natsort import natsorted

from app.analysis.viewings import Viewing
from app.storage.names import comparable
from models.errors import UserError

CONDITION = "condition"
MAX_LEVELS = 12
"""A column with more values than this, such as an age, cannot be shown side by side."""
NO_LEVEL = "(none)"
"""What people are shown for an empty cell."""


class Factors:
    """The factors of a whole study. Cells that differ only in letter case or spaces are one level."""

    def __init__(self, viewings: Iterable[Viewing]) -> None:
        viewings = list(viewings)
        own_names = (name for each in viewings for name in (*each.trial.columns, *each.participant_columns))
        self._spell = cache(self._first_spelling)
        self._spellings: dict[tuple[str, str], str] = {}
        self.levels: dict[str, list[str]] = {}
        """Each factor's, in order of name. An empty cell is the level ""."""
        for name in dict.fromkeys([CONDITION, *own_names]):
            self.levels[name] = natsorted({self.level_of(viewing, name) for viewing in viewings}, key=str.casefold)

    @property
    def comparable_names(self) -> list[str]:
        """The factors that have several levels, but few enough to compare."""
        return [name for name, levels in self.levels.items() if 1 < len(levels) <= MAX_LEVELS]

    def find(self, typed: str) -> str:
        """The factor that a user means by a name. Raises `UserError` if there is none, or it has too many levels."""
        for name, levels in self.levels.items():
            if comparable(name) == comparable(typed):
                if len(levels) > MAX_LEVELS and name != CONDITION:
                    raise UserError(f"The column “{name}” has over {MAX_LEVELS} values, which is too many to compare.")
                return name
        raise UserError(f"There is no column “{typed}” to compare by. This study has: {', '.join(self.levels)}.")

    def level_of(self, viewing: Viewing, factor: str) -> str:
        """Where a trial and its participant both have the column, the trial's cell counts."""
        if factor == CONDITION:
            cell = viewing.trial.condition
        else:
            cell = viewing.trial.columns.get(factor) or viewing.participant_columns.get(factor, "")
        return self._spell(factor, cell)

    def split(self, viewings: Iterable[Viewing], factor: str) -> dict[str, list[Viewing]]:
        """The viewings at each level that any of them has."""
        by_level = defaultdict(list)
        for viewing in viewings:
            by_level[self.level_of(viewing, factor)].append(viewing)
        return {level: by_level[level] for level in natsorted(by_level, key=str.casefold)}

    def _first_spelling(self, factor: str, cell: str) -> str:
        return self._spellings.setdefault((factor, comparable(cell)), cell.strip())
