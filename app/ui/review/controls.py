"""The small controls of the Review page, which has more of them than the other pages have room for."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLayout, QPushButton, QWidget

from app.ui.theme import button, stack

MARGIN = 8
SWATCH_SIZE = QSize(12, 12)
MENU_STYLE = "QPushButton { padding-right: 18px; }"


def small_button(text: str, tip: str = "") -> QPushButton:
    """A button with little room round its text. One whose text is a sign is known by its `tip`."""
    made = button(text, role="small")
    made.setToolTip(tip)
    made.setAccessibleDescription(tip)
    return made


def menu_button(text: str) -> QPushButton:
    """A `small_button` with room for the arrow of a menu."""
    made = small_button(text)
    made.setStyleSheet(MENU_STYLE)
    return made


def choice_box(description: str, letters: int = 0) -> QComboBox:
    """A list to choose from, which no long name can widen."""
    made = QComboBox()
    made.setAccessibleName(description)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(letters)
    return made


def offer(box: QComboBox, choices: Mapping[str, object]) -> None:
    """Fill a list with texts and their data, quietly. What was chosen stays so, unless it is gone."""
    chosen = box.currentText()
    with QSignalBlocker(box):
        box.clear()
        for text, data in choices.items():
            box.addItem(text, data)
        box.setCurrentIndex(max(box.findText(chosen), 0))


def fill(layout: QBoxLayout, *parts: QWidget | QLayout | None) -> QBoxLayout:
    """As `stack`, for the layout of a whole tab."""
    stack(layout, *parts).setContentsMargins(0, MARGIN, 0, 0)
    return layout
