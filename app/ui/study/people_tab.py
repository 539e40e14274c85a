"""The table of a study's participants."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.ui.study.current import CurrentStudy
from app.ui.study.grid import Cell, Column, Grid, GridModel
from app.ui.theme import button, label, say, stack
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.study.people import People
    from app.study.roster import Roster

RECORDINGS = Column("recordings", 85, "How many they have in this study.")
LOOKS = [
    Column("participant", 120, "Typing another name renames their recordings too."),
    Column("excluded_because", 180, "Whoever has a reason here is left out of every result."),
    Column("notes", 200, has_long_text=True),
]
HINT = "Double-click a cell to rename someone, to make a note, or to exclude them with a reason."


class _PeopleModel(GridModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self._sources: tuple[People, Roster] | None = None

    def show_people(self, people: People, roster: Roster) -> None:
        from natsort import natsorted  # Too slow to import as the window opens.

        self._sources = people, roster
        self.names = natsorted({people.row_of(name)["participant"] for name in (*people.names, *roster.names)})
        looks = {column.name: column for column in LOOKS}
        columns = [looks.get(name, Column(name)) for name in people.columns]
        if RECORDINGS.name not in people.columns:
            columns.insert(1, RECORDINGS)
        self.reshape(columns, len(self.names))

    def cell(self, row: int, column: str) -> Cell:
        if self._sources is None or row >= len(self.names):
            return Cell()
        people, roster = self._sources
        name = self.names[row]
        if column not in people.columns:
            return Cell(str(len(roster.recordings_of(name))), is_editable=False)
        return Cell(people.row_of(name).get(column, ""), has_fault=bool(people.exclusion_of(name)))


class PeopleTab(QWidget):
    """Everyone who has been recorded or is listed. Each change is saved at once."""

    def __init__(self, current: CurrentStudy) -> None:
        super().__init__()
        self._current = current
        self.model = _PeopleModel(self)
        self.grid = Grid(self.model, "The participants")
        self.grid.verticalHeader().hide()
        self.problem = label(role="banner")
        self.problem.hide()
        self.add_column = button("Add a column…")
        top = stack(QHBoxLayout(), label(HINT), self.add_column)
        top.setStretch(0, 1)
        stack(QVBoxLayout(self), top, self.problem, self.grid)
        self.model.edited.connect(self._edit)
        self.add_column.clicked.connect(self._add_column)

    def show_roster(self, roster: Roster) -> None:
        """Read the participants again."""
        from app.study.people import People  # Too slow to import as the window opens.

        try:
            self.model.show_people(People(self._current.folder), roster)
            self.problem.hide()
        except (UserError, OSError) as error:
            self.model.reshape([], 0)
            say(self.problem, explain(error), "poor")
            self.problem.show()

    def _edit(self, row: int, column: str, text: str) -> None:
        names = [self.model.names[each] for each in self.grid.rows_to_change(row)]
        edited_name = self.model.names[row]
        if column == "participant":
            self._change(lambda people: people.rename(edited_name, text))
        else:
            self._change(lambda people: people.set_cells(names, column, text))

    def _add_column(self) -> None:
        if name := self.grid.ask_for_column("group"):
            self._change(lambda people: people.add_column(name))

    def _change(self, action: Callable[[People], None]) -> None:
        from app.study.people import People

        self._current.change(lambda study: action(People(study.folder)))
