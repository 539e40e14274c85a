"""A widget that shows a table of results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

if TYPE_CHECKING:
    from app.storage.table_writer import Cell, Table

ROW_HEIGHT_PX = 22
COLUMN_GAP_PX = 20
MAX_COLUMN_WIDTH_PX = 420

Index = QModelIndex | QPersistentModelIndex


class TableView(QTableView):
    """Shows a `Table`, which the user cannot edit, across all of its width."""

    def __init__(self) -> None:
        super().__init__()
        self._model: _TableModel | None = None
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT_PX)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setStyleSheet("QTableView::corner { border: none; }")
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._needed_widths: list[int] = []

    def show_table(self, table: Table) -> None:
        """Show this table in place of the last."""
        model = _TableModel(table)
        self.setModel(model)
        self._model = model  # A view does not own its model, so this keeps it alive.
        self._needed_widths = [self._needed_width(column) for column in zip(table.header, *table.rows, strict=True)]
        self._share_spare_width()

    @property
    def needed_height(self) -> int:
        """That of all its rows, with its header and a scroll bar."""
        return ROW_HEIGHT_PX * (self._model.rowCount() + 2) + self.frameWidth() if self._model else 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_spare_width()

    def _needed_width(self, cells: Sequence[Cell]) -> int:
        """Only the longest cell is measured, so that a long table is as quick to show as a short one."""
        longest = max((str(cell) for cell in cells if cell is not None), key=len)
        return min(self.fontMetrics().horizontalAdvance(longest) + COLUMN_GAP_PX, MAX_COLUMN_WIDTH_PX)

    def _share_spare_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._needed_widths), 0)
        for column, needed in enumerate(self._needed_widths):
            self.setColumnWidth(column, needed + (spare + column) // len(self._needed_widths))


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
