"""The list of a study's recordings, in which the user ticks those to include."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem


class RecordingList(QListWidget):
    """A row for each recording, with a tick box and its participant's colour."""

    ticks_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Recordings. Tick those to include, or double-click one to see it alone.")
        self.setToolTip("Double-click one to see it alone.")
        self.itemChanged.connect(self.ticks_changed)
        self.itemDoubleClicked.connect(lambda item: self._tick_only([item]))

    def show_recordings(self, labels: Sequence[str]) -> None:
        """List these recordings, all ticked."""
        self.clear()
        self.addItems(labels)
        self.tick_all()

    def show_colours(self, colours: Sequence[str | None]) -> None:
        """Put a swatch beside each recording, or a blank space for None."""
        with QSignalBlocker(self):  # Qt reports a new colour just as it does a new tick.
            for item, colour in zip(self._items(), colours, strict=True):
                item.setData(Qt.ItemDataRole.DecorationRole, QColor(colour or "transparent"))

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
