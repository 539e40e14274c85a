"""The list of the stretches in one person's screen, with the buttons that mark and delete them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from app.ui.review.controls import choice_box, fill, small_button
from app.ui.review.name_list import NameList
from app.ui.review.player import Player
from app.ui.theme import label, stack

if TYPE_CHECKING:
    from app.storage.stretches import Stretch

HOW = "Stretches with one name are pooled on one picture, and become a stimulus."
WHY_NOT = "Stretches are marked in a recording of the screen, one person at a time. Double-click one under People."


class StretchEditor(QWidget):
    """A stretch runs from where the player was at the first press to where it is at the second."""

    marked = Signal(str, float, float)
    """A name, and the times of both ends."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._stretches: Sequence[Stretch] = ()
        self._start_ms = 0
        self._hint = label(WHY_NOT)
        self.name = choice_box("The name of the next stretch")
        self.name.setEditable(True)
        self.name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if line := self.name.lineEdit():
            line.setPlaceholderText("Name, such as Checkout")
        self.mark = small_button("Start here")
        self.mark.setCheckable(True)
        self.names = NameList("Stretches", ["Stretch", "Seconds"], editable_columns=1)
        self.remove = small_button("Delete")

        marking = stack(QHBoxLayout(), self.name, self.mark)
        marking.setStretchFactor(self.name, 1)
        fill(QVBoxLayout(self), self._hint, marking, self.names, stack(QHBoxLayout(), None, self.remove))
        self.mark.clicked.connect(self._mark)
        self.mark.toggled.connect(lambda is_started: self.mark.setText("End here" if is_started else "Start here"))
        self.names.itemClicked.connect(self._go_to_stretch)
        self.names.itemSelectionChanged.connect(lambda: self.remove.setEnabled(bool(self.names.selected_rows())))
        self.show_stretches([], [], can_mark=False)

    def show_stretches(self, stretches: Sequence[Stretch], names_in_use: Sequence[str], can_mark: bool) -> None:
        """List these, and offer the study's names for the next. A stretch that was only begun is dropped."""
        self._stretches = stretches
        self.names.show_rows([(name, f"{start / 1000:.1f} to {end / 1000:.1f}") for name, start, end in stretches])
        typed = self.name.currentText()
        self.name.clear()
        self.name.addItems(list(names_in_use))
        self.name.setEditText(typed)
        self.mark.setChecked(False)
        self._hint.setText(HOW if can_mark else WHY_NOT)
        for widget in (self.name, self.mark, self.names):
            widget.setEnabled(can_mark)

    def _mark(self) -> None:
        if self.mark.isChecked():
            self._start_ms = self._player.time_ms
        else:
            self.marked.emit(self.name.currentText(), self._start_ms, self._player.time_ms)

    def _go_to_stretch(self) -> None:
        for row in self.names.selected_rows():
            self._player.slider.setValue(round(self._stretches[row].start_ms))
