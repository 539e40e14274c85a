"""A list with a few columns, in which the user can type over names."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from app.ui.review.controls import SWATCH_SIZE

MIN_HEIGHT_PX = 56


class NameList(QTreeWidget):
    """It only reports what is typed. Its owner then shows the rows as they are."""

    typed = Signal(int, int, str)
    """The row, the column and the text."""

    def __init__(self, description: str, titles: Sequence[str], editable_columns: int) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(description)
        self.setIconSize(SWATCH_SIZE)
        self.setHeaderLabels(list(titles))
        self.setMinimumHeight(MIN_HEIGHT_PX)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setEditTriggers(QTreeWidget.EditTrigger.EditKeyPressed)
        self._editable_columns = editable_columns
        self._shown: Sequence[Sequence[str]] = ()
        self.itemDoubleClicked.connect(lambda item, column: self.editItem(item, min(column, editable_columns - 1)))
        # Queued, because a new name refills the list, which would delete the item while Qt is still using it.
        self.itemChanged.connect(self._report_typing, Qt.ConnectionType.QueuedConnection)

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """List these. The selection stays on the same rows, unless their number has changed."""
        selected = self.selected_rows() if len(rows) == len(self._shown) else []
        self._shown = rows
        with QSignalBlocker(self):
            self.clear()
            for cells in rows:
                item = QTreeWidgetItem(self, list(cells))
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.select_rows(selected)

    def item_at(self, row: int) -> QTreeWidgetItem:
        """The item of a row that exists."""
        item = self.topLevelItem(row)
        assert item, "There is such a row."
        return item

    def selected_rows(self) -> list[int]:
        """In order."""
        return sorted(map(self.indexOfTopLevelItem, self.selectedItems()))

    def select_rows(self, rows: Sequence[int]) -> None:
        """Select these and no others."""
        with QSignalBlocker(self):
            self.clearSelection()
            if rows:
                self.setCurrentItem(self.item_at(rows[0]))
            for row in rows:
                self.item_at(row).setSelected(True)
        self.itemSelectionChanged.emit()

    def start_naming(self, row: int) -> None:
        """Select a row, and let the user type over its name."""
        self.select_rows([row])
        self.editItem(self.item_at(row), 0)

    def _report_typing(self) -> None:
        for row, cells in enumerate(self._shown):
            for column in range(self._editable_columns):
                text = self.item_at(row).text(column).strip()
                if text != cells[column]:
                    self.typed.emit(row, column, text)
                    return
