"""The list of one stimulus's areas, with the buttons that draw and change them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from app.analysis.colours import colour_areas
from app.ui.review.controls import fill, small_button
from app.ui.review.name_list import NameList
from app.ui.review.sketch import Tool
from app.ui.theme import label, stack

if TYPE_CHECKING:
    from app.analysis.areas import Area

HINTS = {
    "rectangle": "Drag across the picture.",
    "polygon": "Click each corner, then the first again.",
}
"""The line under the tools, by the one that is in use."""
NAME_COLUMN = 0
GROUP_COLUMN = 1


class AreaEditor(QWidget):
    """Shows the areas' names and groups, and says what the user asks to do with them. An area is known by its row."""

    tool_changed = Signal(object)
    """The `Tool` that is now in use, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.names = NameList("Areas of interest", ["Area", "Group"], editable_columns=2)
        self.names.setSelectionMode(NameList.SelectionMode.ExtendedSelection)
        self.names.setToolTip("Double-click a name or a group to type another.")
        self.names.itemSelectionChanged.connect(self._enable)
        self._hint = label()
        self._hint.hide()

        self.tools: dict[Tool, QPushButton] = {
            "rectangle": small_button("Rec&tangle"),
            "polygon": small_button("Poly&gon"),
        }
        for tool, tool_button in self.tools.items():
            tool_button.setCheckable(True)
            tool_button.clicked.connect(partial(self._toggle_tool, tool))
        self.group = small_button("Group…", "Measure the chosen areas together as well.")
        self.copy = small_button("Copy to…", "Copy the chosen areas to other stimuli.")
        self.remove = small_button("&Delete")

        self.earlier_key = small_button("‹", "Go to the key frame before.")
        self.key_frame = small_button("Key frame", "Hold the area here at this time. Moving it does so too.")
        self.key_frame.setCheckable(True)
        self.later_key = small_button("›", "Go to the key frame after.")
        self.key_frames = QWidget()
        keys = stack(QHBoxLayout(self.key_frames), self.earlier_key, self.key_frame, self.later_key)
        keys.setContentsMargins(0, 0, 0, 0)
        keys.setStretchFactor(self.key_frame, 1)
        self.key_frames.hide()

        tools = stack(QHBoxLayout(), *self.tools.values())
        changes = stack(QHBoxLayout(), self.group, self.copy, self.remove)
        fill(QVBoxLayout(self), tools, self._hint, self.names, self.key_frames, changes)
        self._enable()

    def show_areas(self, areas: Sequence[Area], has_key_frames: bool) -> None:
        """List these areas. Those that were selected stay so, if they are still there."""
        self.names.show_rows([(area.name, area.group) for area in areas])
        with QSignalBlocker(self.names):
            for row, colour in enumerate(colour_areas(area.name for area in areas).values()):
                self.names.item_at(row).setData(NAME_COLUMN, Qt.ItemDataRole.DecorationRole, QColor(colour))
        self.key_frames.setVisible(has_key_frames)
        self._enable()

    def use_tool(self, tool: Tool | None) -> None:
        """Press this tool's button, or with None release them all."""
        for each, tool_button in self.tools.items():
            tool_button.setChecked(each == tool)
        self._hint.setText(HINTS[tool] if tool else "")
        self._hint.setVisible(tool is not None)
        self.tool_changed.emit(tool)

    def _toggle_tool(self, tool: Tool) -> None:
        self.use_tool(tool if self.tools[tool].isChecked() else None)

    def _enable(self) -> None:
        selected = self.names.selected_rows()
        for change in (self.group, self.copy, self.remove):
            change.setEnabled(bool(selected))
        self.key_frames.setEnabled(len(selected) == 1)
