"""How a study's design is shown in its table."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.study.kinds import COLUMNS, Keep, Kind, takes
from app.ui.study.grid import Cell, Column, GridModel
from app.ui.study.thumbnails import Thumbnails

if TYPE_CHECKING:
    from app.study.design import Trial
    from app.study.study import Study

LOOKS = [
    Column("kind", 90, "What the trial shows.", words=list(Kind)),
    Column("stimulus", 180, "A file in the study's folder “stimuli”."),
    Column("text", 150, "Instructions, a question or a task.", has_long_text=True),
    Column("seconds", 65, "How long it stays, unless a key ends it first."),
    Column("keys", 65, "What ends it, such as “f j”, “space”, “click” or “any”."),
    Column("block", 55, "Trials with the same block are shuffled among themselves."),
    Column("condition", 80, "Results are given for each condition."),
    Column("pdf_page", 70, "Counted from 1."),
    Column("choices", 150, "The answers, or the ends of a scale, with | between them."),
    Column("scale", 50, "How many points it has."),
    Column("keep", 95, "What is kept of the screen. Tell the participant.", words=list(Keep)),
    Column("name", 140, "What the results call it."),
]


class TrialModel(GridModel):
    """A column is left out while no trial has a use for it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.thumbnails = Thumbnails(self)
        self.faults: dict[int, str] = {}
        self._study: Study | None = None
        self._trials: dict[int, Trial] = {}

    def show_study(self, study: Study | None, more_faults: dict[int, str]) -> None:
        """Show a design, with the faults that were found in its files."""
        self._study = study
        self._trials = {trial.row: trial for trial in study.design.trials} if study else {}
        self.faults = more_faults | study.design.faults if study else {}
        looks = {column.name: column for column in LOOKS}
        columns = [looks.get(name, Column(name)) for name in self._columns_in_use()]
        self.reshape(columns, len(study.table.rows) if study else 0)

    def cell(self, row: int, column: str) -> Cell:
        rows = self._study.table.rows if self._study else []
        text = rows[row].get(column, "") if row < len(rows) else ""
        trial = self._trials.get(row)
        if trial is None:
            return Cell(text, has_fault=True)
        return Cell(
            text=text,
            implied=_implied(trial, column),
            is_editable=takes(trial.kind, column),
            has_fault=row in self.faults,
            picture=self.thumbnails.of(trial) if column == "stimulus" and trial.files else None,
        )

    def _columns_in_use(self) -> list[str]:
        """A row that is not understood may need any of them."""
        study = self._study
        if study is None:
            return []
        kinds = set(Kind) if study.design.faults else {trial.kind for trial in study.design.trials}
        filled = {column for row in study.table.rows for column in row}
        usable = {column for column in COLUMNS for kind in kinds if takes(kind, column)}
        if not study.design.faults:
            usable.discard("pdf_page")  # Few images are a PDF's pages.
        return [column for column in study.table.columns if column in usable | filled or column not in COLUMNS]


def _implied(trial: Trial, column: str) -> str:
    match column:
        case "kind":
            return trial.kind.value
        case "seconds":
            return f"{trial.seconds:g}" if trial.seconds else ""
        case "keys":
            return " ".join(trial.keys)
        case "name":
            return trial.name
        case "condition":
            return trial.condition
        case "keep" if trial.kind is Kind.DESKTOP:
            return trial.keep.value
    return ""
