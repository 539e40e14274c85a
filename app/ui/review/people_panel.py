"""Whose gaze is included, which of their trials, and what is compared."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from app.ui.review.controls import choice_box, fill, menu_button, offer, small_button
from app.ui.review.tick_list import TickList
from app.ui.theme import literal, stack

if TYPE_CHECKING:
    from app.analysis.factors import Factors

MAX_FILTERED_LEVELS = 100


class PeoplePanel(QWidget):
    """The recordings to tick, a filter, the rules, and the factor to compare."""

    filter_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.recordings = TickList("Recordings")
        self.everyone = small_button("&All", "Tick everyone.")
        self.filter = menu_button("Filter")
        self.filter.setMenu(QMenu(self))
        self.rules = small_button("Rules…", "When a trial or a participant is too poor to count")
        self.factor = choice_box("What to compare")
        self.side_by_side = QCheckBox("Side by side")
        self.side_by_side.setChecked(True)
        self.level_ticks: dict[tuple[str, str], QAction] = {}
        """By factor and level."""

        comparing = stack(QHBoxLayout(), self.factor, self.side_by_side)
        comparing.setStretchFactor(self.factor, 1)
        fill(
            QVBoxLayout(self), self.recordings, stack(QHBoxLayout(), self.everyone, self.filter, self.rules), comparing
        )
        self.everyone.clicked.connect(self.recordings.tick_all)

    @property
    def hidden(self) -> frozenset[tuple[str, str]]:
        """Each factor and level that is unticked in the filter."""
        return frozenset(key for key, tick in self.level_ticks.items() if not tick.isChecked())

    def show_factors(self, factors: Factors) -> None:
        """Offer a new study's factors, with nothing filtered out."""
        from app.analysis.factors import CONDITION, NO_LEVEL  # Too slow to import as the window opens.

        names = factors.comparable_names
        offer(self.factor, {f"Compare by {name}": name for name in names} or {"Nothing to compare": CONDITION})
        self.factor.setEnabled(bool(names))
        self.side_by_side.setEnabled(bool(names))

        menu = self.filter.menu()
        menu.clear()
        self.level_ticks = {}
        for name, levels in factors.levels.items():
            if 1 < len(levels) <= MAX_FILTERED_LEVELS:
                submenu = menu.addMenu(literal(name))
                for level in levels:
                    tick = QAction(literal(level or NO_LEVEL), submenu, checkable=True, checked=True)
                    tick.toggled.connect(self._report_filter)
                    submenu.addAction(tick)
                    self.level_ticks[name, level] = tick
        self.filter.setEnabled(bool(self.level_ticks))
        self.filter.setText("Filter")

    def _report_filter(self) -> None:
        self.filter.setText("Filter (on)" if self.hidden else "Filter")
        self.filter_changed.emit()
