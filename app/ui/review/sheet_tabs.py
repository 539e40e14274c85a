"""Review's tabs of figures. Each works its content out only while it is on show."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from app.ui.review.chart_view import ChartView
from app.ui.review.controls import choice_box, fill, offer, small_button
from app.ui.review.latest_job import LatestJob
from app.ui.review.table_view import TableView
from app.ui.theme import label, plain_tooltip, scrolling, stack

if TYPE_CHECKING:
    from app.analysis.results import Results
    from app.study.stimulus import Stimulus
    from app.ui.review.sheets import Sheet

MAX_SHOWN_STATEMENTS = 2
TABLES = 2
MIN_PART_HEIGHT = 210
"""On a small screen the tab scrolls, and squeezes no chart or table below this."""
PAPER_INK = "#1c2230"


class SheetTab(QWidget):
    """A few sentences, then charts and tables that share all the room there is."""

    def __init__(self, job: LatestJob) -> None:
        super().__init__()
        self._job = job
        self._results: Results | None = None
        self._stimulus: Stimulus | None = None
        self.statements = label()
        self.statements.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.charts = ChartView("Charts")
        self.tables = [TableView() for _ in range(TABLES)]
        self._parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for part in (self.charts, *self.tables):
            self._parts.addWidget(part)
            part.hide()
        content = QWidget()
        column = stack(QVBoxLayout(content), self.statements, self._parts)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretchFactor(self._parts, 1)
        self._column = fill(QVBoxLayout(self), scrolling(content))

    def show_results(self, results: Results, stimulus: Stimulus | None) -> None:
        """Take the latest results, and the stimulus that is chosen."""
        self._results = results
        self._stimulus = stimulus
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    def _recipe(self, results: Results, ink: str) -> Callable[[], Sheet]:
        """The work that makes its sheet."""
        raise NotImplementedError

    def _refresh(self) -> None:
        if self._results and self.isVisible():
            self._job.ask(self._recipe(self._results, self.palette().windowText().color().name()), self._show_sheet)

    def _show_sheet(self, sheet: Sheet) -> None:
        self.statements.setText("\n".join(sheet.statements[:MAX_SHOWN_STATEMENTS]))
        self.statements.setToolTip(plain_tooltip("\n".join(sheet.statements)))
        self.statements.setVisible(bool(sheet.statements))
        self.charts.show_charts(sheet.charts)
        self.charts.setVisible(bool(sheet.charts))
        tables = [table for table in sheet.tables if table.rows]
        for number, view in enumerate(self.tables):
            view.setVisible(number < len(tables))
            if number < len(tables):
                view.show_table(tables[number])
        self._share_height()

    def _share_height(self) -> None:
        """Each part has room in proportion to its needs, but a long one cannot crowd out the others."""
        parts: list[ChartView | TableView] = [self.charts, *self.tables]
        needs = [part.needed_height for part in parts]
        for part, need in zip(parts, needs, strict=True):
            part.setMinimumHeight(min(need, MIN_PART_HEIGHT))
        self._parts.setSizes([min(need, self.height()) for need in needs])


class PeopleTab(SheetTab):
    """Each participant's own results."""

    def _recipe(self, results: Results, ink: str) -> Callable[[], Sheet]:
        return partial(_sheets().people_sheet, results, self._stimulus)


class QualityTab(SheetTab):
    """Each recording's quality, and who is left out."""

    def _recipe(self, results: Results, ink: str) -> Callable[[], Sheet]:
        return partial(_sheets().quality_sheet, results)


class ChartTab(SheetTab):
    """Findings on the chosen stimulus or on all, whose charts can be saved."""

    save_asked = Signal(object)
    """With the work that makes its sheet for white paper."""

    def __init__(self, job: LatestJob) -> None:
        super().__init__(job)
        self.scope = choice_box("Which stimuli", letters=11)
        offer(self.scope, {"This stimulus": False, "All stimuli": True})
        self.scope.setToolTip("Over all stimuli, the areas that have one name are pooled.")
        self.save = small_button("Save the chart…")
        self.save.setEnabled(False)
        self._controls = stack(QHBoxLayout(), self.scope, None, self.save)
        self._column.insertLayout(0, self._controls)
        self.scope.currentIndexChanged.connect(self._refresh)
        self.save.clicked.connect(self._ask_to_save)

    @property
    def _scope(self) -> Stimulus | None:
        return None if self.scope.currentData() else self._stimulus

    def _show_sheet(self, sheet: Sheet) -> None:
        super()._show_sheet(sheet)
        self.save.setEnabled(bool(sheet.charts))

    def _ask_to_save(self) -> None:
        assert self._results, "There is a chart only once there are results."
        self.save_asked.emit(self._recipe(self._results, PAPER_INK))


class MeansTab(ChartTab):
    """Means and differences, with their intervals."""

    def __init__(self, job: LatestJob) -> None:
        super().__init__(job)
        self.measure = choice_box("The measure to chart", letters=14)
        self._controls.insertWidget(1, self.measure)
        self.measure.currentIndexChanged.connect(self._refresh)

    def _recipe(self, results: Results, ink: str) -> Callable[[], Sheet]:
        from app.analysis.measures import MEASURES  # Too slow to import as the window opens.

        measures = {measure.heading: measure for measure in MEASURES}
        if not self.measure.count():
            offer(self.measure, dict.fromkeys(measures))
        return partial(_sheets().means_sheet, results, self._scope, measures[self.measure.currentText()], ink)


class CourseTab(ChartTab):
    """The time course of the looks at each area."""

    def _recipe(self, results: Results, ink: str) -> Callable[[], Sheet]:
        return partial(_sheets().course_sheet, results, self._scope, ink)


def _sheets() -> ModuleType:
    from app.ui.review import sheets  # Too slow to import as the window opens.

    return sheets
