"""The list of one stimulus's areas, with the buttons that draw and delete them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from app.ui.review.sketch import Tool
from app.ui.theme import button, label, stack

HINTS = {
    None: "Areas of interest",
    "rectangle": "Drag across the picture.",
    "polygon": "Click each corner, then the first again.",
}
"""The line above the list, by the tool that is in use."""
MIN_LIST_HEIGHT_PX = 50


class AreaEditor(QWidget):
    """Shows the areas' names, and says what the user asks to do with them. An area is known by its row."""

    tool_changed = Signal(object)
    """The `Tool` that is now in use, or None."""
    rename_asked = Signal(int, str)
    remove_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._shown_names: Sequence[str] = ()
        self._hint = label(HINTS[None])

        self.names = QListWidget()
        self.names.setAccessibleName("Areas of interest")
        self.names.setMinimumHeight(MIN_LIST_HEIGHT_PX)
        # Queued, because a new name refills the list, which would delete the item while Qt is still using it.
        self.names.itemChanged.connect(self._ask_to_rename, Qt.ConnectionType.QueuedConnection)

        self.tools: dict[Tool, QPushButton] = {"rectangle": button("Rec&tangle"), "polygon": button("Pol&ygon")}
        for tool, tool_button in self.tools.items():
            tool_button.setCheckable(True)
            tool_button.clicked.connect(partial(self._toggle_tool, tool))
        self.remove = button("&Delete")
        self.remove.clicked.connect(lambda: self.remove_asked.emit(self.names.currentRow()))

        buttons = stack(QHBoxLayout(), *self.tools.values(), self.remove)
        column = stack(QVBoxLayout(self), self._hint, self.names, buttons)
        column.setContentsMargins(0, 0, 0, 0)

    def show_names(self, names: Sequence[str]) -> None:
        """List these areas, with the last selected."""
        self._shown_names = names
        self.names.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.names.addItem(item)
        self.names.setCurrentRow(len(names) - 1)
        self.remove.setEnabled(bool(names))

    def start_naming(self, row: int) -> None:
        """Select an area, and let the user type over its name."""
        self.names.setCurrentRow(row)
        self.names.editItem(self.names.currentItem())

    def use_tool(self, tool: Tool | None) -> None:
        """Press this tool's button, or with None release them all."""
        for each, tool_button in self.tools.items():
            tool_button.setChecked(each == tool)
        self._hint.setText(HINTS[tool])
        self.tool_changed.emit(tool)

    def _toggle_tool(self, tool: Tool) -> None:
        self.use_tool(tool if self.tools[tool].isChecked() else None)

    def _ask_to_rename(self) -> None:
        for row, shown_name in enumerate(self._shown_names):
            typed_name = self.names.item(row).text().strip()
            if typed_name != shown_name:
                self.rename_asked.emit(row, typed_name)
                return
