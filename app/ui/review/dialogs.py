"""The questions that the Review page asks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QGridLayout, QLayout, QVBoxLayout, QWidget

from app.ui.review.tick_list import TickList
from app.ui.theme import button, label, stack

if TYPE_CHECKING:
    from app.analysis.rules import Rules

Role = QDialogButtonBox.ButtonRole
WIDTH = 520
MARGIN = 20
SPACING = 12
LIMIT_WIDTH = 100
ABOUT_RULES = (
    "Whatever is over a limit is left out of the means and the pooled pictures. It stays in the tables, with the "
    "reason. Choose the limits before you look at the results."
)
ABOUT_COPIES = "Each copy is scaled to its picture, and can then be moved."
NOWHERE_TO_COPY = "These recordings have no other stimulus to copy to."


class _Dialog(QDialog):
    """A title and some words over the content, and under it a button that says what it does."""

    def __init__(self, parent: QWidget, title: str, about: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.confirm = button(verb, primary=True)
        self.buttons = QDialogButtonBox(self)
        self.buttons.addButton(self.confirm, Role.AcceptRole)
        self.buttons.addButton(button("Cancel"), Role.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._column = stack(QVBoxLayout(self), label(title, "figure"), label(about))
        self._column.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self._column.setSpacing(SPACING)

    def arrange(self, content: QWidget | QLayout) -> None:
        """Put the content in its place, and take the height that all then needs."""
        stack(self._column, content, self.buttons)
        self.setMinimumWidth(WIDTH)
        self.resize(WIDTH, self.heightForWidth(WIDTH))


class RulesDialog(_Dialog):
    """The limits on loss and accuracy."""

    def __init__(self, parent: QWidget, rules: Rules) -> None:
        from app.analysis.rules import NO_LIMIT_DEG, Rules  # Too slow to import as the window opens.

        super().__init__(parent, "Rules for leaving data out", ABOUT_RULES, "Save")
        self._rules = rules
        self.loss = QDoubleSpinBox(suffix="%", decimals=0, maximum=100, singleStep=5)
        self.lost_trials = QDoubleSpinBox(suffix="%", decimals=0, maximum=100, singleStep=5)
        self.error = QDoubleSpinBox(suffix="°", decimals=1, minimum=0.1, maximum=NO_LIMIT_DEG, singleStep=0.5)
        limits = {
            "A &trial whose time without gaze is over": self.loss,
            "A &participant whose share of such trials is over": self.lost_trials,
            "A recording whose &accuracy is worse than": self.error,
        }
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, SPACING)
        for row, (text, limit) in enumerate(limits.items()):
            title = label(text)
            title.setBuddy(limit)
            limit.setFixedWidth(LIMIT_WIDTH)
            limit.setAlignment(Qt.AlignmentFlag.AlignRight)
            grid.addWidget(title, row, 0)
            grid.addWidget(limit, row, 1)
        self.defaults = button("Use the &defaults")
        self.defaults.clicked.connect(lambda: self._show_rules(Rules()))
        self.buttons.addButton(self.defaults, Role.ResetRole)
        self.arrange(grid)
        self._show_rules(rules)
        self.loss.setFocus()

    @property
    def rules(self) -> Rules:
        """As they are typed."""
        limits = {
            "max_loss_percent": self.loss.value(),
            "max_lost_trials_percent": self.lost_trials.value(),
            "max_error_deg": self.error.value(),
        }
        return self._rules.model_copy(update=limits)

    def _show_rules(self, rules: Rules) -> None:
        self.loss.setValue(rules.max_loss_percent)
        self.lost_trials.setValue(rules.max_lost_trials_percent)
        self.error.setValue(rules.max_error_deg)


class CopyDialog(_Dialog):
    """The stimuli to copy areas to. All are ticked at first."""

    def __init__(self, parent: QWidget, names: Sequence[str]) -> None:
        super().__init__(parent, "Copy areas to other stimuli", ABOUT_COPIES if names else NOWHERE_TO_COPY, "Copy")
        self._names = names
        self.stimuli = TickList("The stimuli to copy to")
        self.stimuli.show_rows(names)
        self.stimuli.ticks_changed.connect(self._enable)
        self.everything = button("Tick &all")
        self.everything.clicked.connect(self.stimuli.tick_all)
        self.nothing = button("Tick &none")
        self.nothing.clicked.connect(self.stimuli.tick_none)
        for shortcut in (self.everything, self.nothing):
            self.buttons.addButton(shortcut, Role.ResetRole)
        self.arrange(self.stimuli)
        self.stimuli.setFocus()
        self._enable()

    @property
    def names(self) -> list[str]:
        """Of the ticked stimuli."""
        return [self._names[row] for row in self.stimuli.ticked_rows()]

    def _enable(self) -> None:
        self.confirm.setEnabled(bool(self.names))
