"""The columns that a researcher gave to trials and participants, as they are added to a table of results."""

from collections.abc import Sequence

from app.analysis.results import Results
from app.analysis.viewings import Viewing
from app.storage.names import unique


class OwnColumns:
    """The trials' columns and then the participants'. One whose name the table has already is numbered."""

    def __init__(self, results: Results, fixed: Sequence[str]) -> None:
        self._by_participant = {each.participant: each.columns for each in results.analysed}
        self._of_trials = dict.fromkeys(name for each in results.trials for name in each.viewing.trial.columns)
        self._of_participants = dict.fromkeys(name for columns in self._by_participant.values() for name in columns)
        taken = set(fixed)
        self.header = [*fixed, *(unique(name, taken, "{}_{}") for name in (*self._of_trials, *self._of_participants))]
        """The whole table's."""

    def cells(self, *viewings: Viewing) -> list[str]:
        """The end of a row about some of one person's viewings. A cell on which they differ is empty."""
        cells = []
        for name in self._of_trials:
            first, *others = {viewing.trial.columns.get(name, "") for viewing in viewings}
            cells.append("" if others else first)
        own = self._by_participant[viewings[0].participant]
        return cells + [own.get(name, "") for name in self._of_participants]
