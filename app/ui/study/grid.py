"""A table of text that the user edits, as the trials' and the participants' both are."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QInputDialog,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from app.ui.theme import NEUTRAL

FAULT_COLOUR = QColor(225, 60, 50, 70)
UNUSED_COLOUR = QColor(128, 128, 128, 25)
LONG_TEXT_SIZE = QSize(360, 130)

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class Column(NamedTuple):
    """How one column is shown and edited."""

    name: str
    width: int = 100
    help: str = ""
    words: Sequence[str] = ()
    """If there are any, a cell is chosen from these."""
    has_long_text: bool = False


class Cell(NamedTuple):
    """How one cell is shown."""

    text: str = ""
    implied: str = ""
    """What an empty cell comes to. It is shown in grey."""
    is_editable: bool = True
    has_fault: bool = False
    picture: QPixmap | None = None


class GridModel(QAbstractTableModel):
    """A subclass gives `cell`, and calls `reshape` whenever anything may have changed."""

    edited = Signal(int, str, str)
    """The row, the column's name and the new text. Nothing changes until the subclass says so."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self._row_count = 0

    def cell(self, row: int, column: str) -> Cell:
        """What to show."""
        raise NotImplementedError

    def reshape(self, columns: list[Column], row_count: int) -> None:
        """Show every cell afresh. The selection and any open editor stay, unless the shape has changed."""
        if (columns, row_count) != (self.columns, self._row_count):
            self.beginResetModel()
            self.columns = columns
            self._row_count = row_count
            self.endResetModel()
        elif row_count:
            self.dataChanged.emit(self.index(0, 0), self.index(row_count - 1, len(columns) - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return self._row_count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return super().headerData(section, orientation, role)
        column = self.columns[section]
        by_role: Mapping[int, str] = {Role.DisplayRole: column.name, Role.ToolTipRole: column.help}
        return by_role.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.isValid() and self._cell_at(index).is_editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        match role:
            case Role.DisplayRole:
                cell = self._cell_at(index)
                return cell.text or cell.implied
            case Role.EditRole:
                return self._cell_at(index).text
            case Role.DecorationRole:
                return self._cell_at(index).picture
            case Role.ForegroundRole:
                return None if self._cell_at(index).text else QColor(NEUTRAL)
            case Role.BackgroundRole:
                cell = self._cell_at(index)
                if cell.has_fault:
                    return FAULT_COLOUR
                return None if cell.is_editable else UNUSED_COLOUR
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if str(value) != self._cell_at(index).text:
            self.edited.emit(index.row(), self.columns[index.column()].name, str(value))
        return True

    def _cell_at(self, index: Index) -> Cell:
        return self.cell(index.row(), self.columns[index.column()].name)


class Grid(QTableView):
    """Shows a `GridModel`. Enter edits a cell, and does not press the page's next step."""

    def __init__(self, model: GridModel, description: str) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName(description)
        self.setItemDelegate(_Editors(self, model))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        model.modelReset.connect(self._size_columns)

    def selected_rows(self) -> list[int]:
        """In order."""
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def rows_to_change(self, row: int) -> list[int]:
        """What is typed into one of several selected rows goes into them all."""
        selected = self.selected_rows()
        return selected if row in selected else [row]

    def ask_for_column(self, example: str) -> str:
        """The name that the user gives a new column. It is empty if they give none."""
        name, is_accepted = QInputDialog.getText(self, "A new column", f"Its name, such as {example}")
        return name.strip() if is_accepted else ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.hasFocus() and self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(self.currentIndex())

    def _size_columns(self) -> None:
        for index, column in enumerate(self._model.columns):
            self.setColumnWidth(index, column.width)


class _Editors(QStyledItemDelegate):
    def __init__(self, grid: Grid, model: GridModel) -> None:
        super().__init__(grid)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = self._model.columns[index.column()]
        if column.words:
            words = QComboBox(parent)
            words.addItems(column.words)
            words.activated.connect(lambda: self.commitData.emit(words))
            return words
        if column.has_long_text:
            editor = QPlainTextEdit(parent, tabChangesFocus=True)
            editor.setMinimumSize(LONG_TEXT_SIZE)
            return editor
        return super().createEditor(parent, option, index)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """One that is larger than its cell is moved to stay in view."""
        super().updateEditorGeometry(editor, option, index)
        viewport = editor.parentWidget()
        assert viewport, "An editor lies in the table."
        left = max(min(editor.x(), viewport.width() - editor.width()), 0)
        top = max(min(editor.y(), viewport.height() - editor.height()), 0)
        editor.move(left, top)
