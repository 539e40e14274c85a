"""Drawing, naming and deleting one stimulus's areas. Each change is saved at once."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from app.storage.names import unique
from app.ui.review.replay_view import ReplayView, Tool
from app.ui.theme import button, label, stack
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.analysis.areas import Area

HINTS = {
    None: "Areas of interest",
    "rectangle": "Drag across the picture.",
    "polygon": "Click each corner, then the first again.",
}


class AreaEditor(QWidget):
    changed = Signal(list)
    failed = Signal(str)

    def __init__(self, view: ReplayView) -> None:
        super().__init__()
        self.path, self._view, self._hint, self.names = Path(), view, label(HINTS[None]), QListWidget()
        self.names.setAccessibleName("Areas of interest")
        self.names.setMinimumHeight(50)
        self.tools: dict[Tool, QPushButton] = {"rectangle": button("Rec&tangle"), "polygon": button("Pol&ygon")}
        self.remove = button("&Delete")
        row = stack(QHBoxLayout(), *self.tools.values(), self.remove)
        stack(QVBoxLayout(self), self._hint, self.names, row).setContentsMargins(0, 0, 0, 0)
        for tool, chooser in self.tools.items():
            chooser.setCheckable(True)
            chooser.clicked.connect(lambda on, tool=tool: self.use_tool(tool if on else None))
        self.remove.clicked.connect(self._remove)
        self.names.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        view.drawn.connect(self._add)

    def show_areas(self, areas: list[Area]) -> None:
        self._view.areas = areas
        self._view.update()
        self.names.clear()
        for area in areas:
            item = QListWidgetItem(area.name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.names.addItem(item)
        self.names.setCurrentRow(len(areas) - 1)
        self.remove.setEnabled(bool(areas))

    def use_tool(self, tool: Tool | None) -> None:
        for each, chooser in self.tools.items():
            chooser.setChecked(each == tool)
        self._hint.setText(HINTS[tool])
        self._view.use_tool(tool)

    def _add(self, corners_px: list[tuple[float, float]]) -> None:
        import numpy as np

        from app.analysis.areas import Area

        assert self._view.replay
        name = unique(f"Area {len(self._view.areas) + 1}", {area.name.casefold() for area in self._view.areas})
        self.use_tool(None)
        if self._change(None, Area(self._view.replay.stimulus.name, name, np.round(corners_px))):
            self.names.editItem(self.names.currentItem())

    def _remove(self) -> None:
        self._change(self._view.areas[self.names.currentRow()], None)

    def _rename(self) -> None:
        for row, area in enumerate(self._view.areas):
            if (name := self.names.item(row).text().strip()) != area.name:
                self._change(area, area._replace(name=name))
                return

    def _change(self, remove: Area | None, add: Area | None) -> bool:
        from app.analysis.areas_file import change_areas

        try:
            self.changed.emit(change_areas(self.path, remove, add))
        except (UserError, OSError) as error:
            self.show_areas(list(self._view.areas))
            self.failed.emit(explain(error))
            return False
        return True
