from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from app.analysis.rules import Rules
from app.ui.review.dialogs import CopyDialog, RulesDialog


def test_a_limit_is_typed_over_the_defaults_and_enter_saves_it(qtbot):
    dialog = RulesDialog(None, Rules(max_loss_percent=10, max_error_deg=2))
    qtbot.addWidget(dialog)
    dialog.show()
    dialog.defaults.click()
    dialog.error.selectAll()
    qtbot.keyClicks(dialog.error, "3")
    qtbot.keyClick(dialog.error, Qt.Key.Key_Return)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.rules == Rules(max_error_deg=3)


def test_areas_are_copied_to_the_ticked_stimuli_and_never_to_none(qtbot):
    dialog = CopyDialog(None, ["a.png", "b.png", "c.png"])
    qtbot.addWidget(dialog)
    assert dialog.names == ["a.png", "b.png", "c.png"]
    dialog.nothing.click()
    assert not dialog.confirm.isEnabled()
    dialog.stimuli.item(1).setCheckState(Qt.CheckState.Checked)
    assert dialog.names == ["b.png"] and dialog.confirm.isEnabled()
