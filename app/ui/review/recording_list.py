"""The list of a study's recordings, in which the user ticks those to include."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from app.ui.review.controls import SWATCH_SIZE


class RecordingList(QListWidget):
    """A row for each recording, with a tick box and its participant's colour."""

    ticks_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Recordings. Tick those to include, or double-click one to see it alone.")
        self.setToolTip("Double-click one to see it alone.")
        self.setIconSize(SWATCH_SIZE)
        self.setSpacing(2)
        self.setUniformItemSizes(True)
        self.itemChanged.connect(self.ticks_changed)
        self.itemDoubleClicked.connect(lambda item: self._tick_only([item]))

    def show_recordings(self, labels: Sequence[str], colours: Sequence[str]) -> None:
        """List these recordings, all ticked and each with a swatch."""
        with QSignalBlocker(self):
            self.clear()
            for text, colour in zip(labels, colours, strict=True):
                item = QListWidgetItem(text, self)
                item.setData(Qt.ItemDataRole.DecorationRole, QColor(colour))
                item.setCheckState(Qt.CheckState.Checked)

    def tick_all(self) -> None:
        """Include every recording."""
        self._tick_only(self._items())

    def ticked_rows(self) -> list[int]:
        """The indices of the recordings that are ticked."""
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
