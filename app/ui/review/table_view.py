"""A widget that shows a table of results."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

if TYPE_CHECKING:
    from app.storage.table_writer import Table

ROW_HEIGHT_PX = 22
VISIBLE_ROWS_ONLY = 0
"""As Qt's precision for fitting columns to their cells, so that a long table is as quick to show as a short one."""

Index = QModelIndex | QPersistentModelIndex


class TableView(QTableView):
    """Shows a `Table`, which the user cannot edit."""

    def __init__(self) -> None:
        super().__init__()
        self._model: _TableModel | None = None
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT_PX)
        self.horizontalHeader().setResizeContentsPrecision(VISIBLE_ROWS_ONLY)

    def show_table(self, table: Table) -> None:
        """Show this table in place of the last."""
        model = _TableModel(table)
        self.setModel(model)
        self._model = model  # A view does not own its model, so this keeps it alive.
        self.resizeColumnsToContents()


class _TableModel(QAbstractTableModel):
    """A `Table` as Qt's views ask for it."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._table.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._table.rows[index.row()][index.column()]
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._table.header[section]
        return None
