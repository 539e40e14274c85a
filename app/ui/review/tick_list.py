"""A list in which the user ticks the rows to include, such as a study's recordings."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from app.ui.review.controls import SWATCH_SIZE


class TickList(QListWidget):
    """Each row has a tick box. A double-click ticks one row alone."""

    ticks_changed = Signal()

    def __init__(self, description: str) -> None:
        super().__init__()
        self.setAccessibleName(f"{description}. Tick those to include, or double-click one to have it alone.")
        self.setToolTip("Double-click one to have it alone.")
        self.setIconSize(SWATCH_SIZE)
        self.setSpacing(2)
        self.setUniformItemSizes(True)
        self.itemChanged.connect(self.ticks_changed)
        self.itemDoubleClicked.connect(lambda item: self._tick_only([item]))

    def show_rows(self, labels: Sequence[str], colours: Sequence[str] = ()) -> None:
        """List these, all ticked. With `colours`, each has a swatch."""
        with QSignalBlocker(self):
            self.clear()
            for row, text in enumerate(labels):
                item = QListWidgetItem(text, self)
                if colours:
                    item.setData(Qt.ItemDataRole.DecorationRole, QColor(colours[row]))
                item.setCheckState(Qt.CheckState.Checked)

    def tick_all(self) -> None:
        """Include every row."""
        self._tick_only(self._items())

    def tick_none(self) -> None:
        """Include no row."""
        self._tick_only([])

    def ticked_rows(self) -> list[int]:
        """The indices of the rows that are ticked."""
        return [row for row, item in enumerate(self._items()) if item.checkState() == Qt.CheckState.Checked]

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def _tick_only(self, chosen: Sequence[QListWidgetItem]) -> None:
        with QSignalBlocker(self):  # The results are worked out once, and not for each tick.
            for item in self._items():
                item.setCheckState(Qt.CheckState.Unchecked)
            for item in chosen:
                item.setCheckState(Qt.CheckState.Checked)
        self.ticks_changed.emit()
