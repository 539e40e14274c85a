"""A box for a number, in which zero has a name such as "Until stopped"."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox


def name_zero(box: QAbstractSpinBox, name: str) -> None:
    """Show words in place of the box's lowest value. A digit that is typed replaces them, wherever the cursor is."""
    box.setSpecialValueText(name)
    box.installEventFilter(_WordReplacer(box))


class _WordReplacer(QObject):
    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if isinstance(box, QAbstractSpinBox) and isinstance(event, QKeyEvent):
            types_digit = event.type() == QEvent.Type.KeyPress and event.text().isdigit()
            if types_digit and box.text() == box.specialValueText():
                box.selectAll()
        return False
