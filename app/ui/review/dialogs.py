"""The questions that the Review page asks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QListWidget, QVBoxLayout, QWidget

from app.ui.theme import label, stack

if TYPE_CHECKING:
    from app.analysis.rules import Rules

Button = QDialogButtonBox.StandardButton
ABOUT_RULES = (
    "Whatever is over a limit is left out of the means and the pooled pictures. It stays in the tables, with the "
    "reason. Choose the limits before you look at the results."
)


class RulesDialog(QDialog):
    """The limits on loss and accuracy."""

    def __init__(self, parent: QWidget, rules: Rules) -> None:
        from app.analysis.rules import NO_LIMIT_DEG, Rules  # Too slow to import as the window opens.

        super().__init__(parent)
        self.setWindowTitle("Rules for leaving data out")
        self._rules = rules
        self.loss = QDoubleSpinBox(suffix="% of its time", decimals=0, maximum=100, singleStep=5)
        self.lost_trials = QDoubleSpinBox(suffix="% such trials", decimals=0, maximum=100, singleStep=5)
        self.error = QDoubleSpinBox(suffix="°", decimals=1, minimum=0.1, maximum=NO_LIMIT_DEG, singleStep=0.5)
        form = QFormLayout()
        form.addRow("A &trial with no gaze for over", self.loss)
        form.addRow("A &participant with over", self.lost_trials)
        form.addRow("A recording with an &accuracy worse than", self.error)
        buttons = _buttons(self, Button.RestoreDefaults)
        buttons.button(Button.RestoreDefaults).clicked.connect(lambda: self._show_rules(Rules()))
        stack(QVBoxLayout(self), label(ABOUT_RULES), form, buttons)
        self._show_rules(rules)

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


class CopyDialog(QDialog):
    """The stimuli to copy areas to. All are selected at first."""

    def __init__(self, parent: QWidget, names: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Copy areas")
        self.stimuli = QListWidget()
        self.stimuli.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.stimuli.setAccessibleName("The stimuli to copy to")
        self.stimuli.addItems(list(names))
        self.stimuli.selectAll()
        about = label("Copy to the selected stimuli. Each copy is scaled to its picture, and can then be moved.")
        stack(QVBoxLayout(self), about, self.stimuli, _buttons(self))

    @property
    def names(self) -> list[str]:
        """Of the selected stimuli."""
        return [item.text() for item in self.stimuli.selectedItems()]


def _buttons(dialog: QDialog, further: Button = Button.NoButton) -> QDialogButtonBox:
    buttons = QDialogButtonBox(Button.Ok | Button.Cancel | further)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons
