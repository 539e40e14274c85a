"""The row above every page: a tab for each part of the window, and the menus."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from app.live.state import Mode, SessionState
from app.ui.theme import button, frame, stack

DIVIDER_SIZE = 1, 18
CALIBRATE = "&2  Calibrate"


class TopRow(QFrame):
    """A tab that cannot be used is disabled, and its tooltip says why."""

    def __init__(self, *menus: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.setup = _tab("&1  Set up")
        self.calibration = _tab(CALIBRATE)
        self.record = _tab("&3  Record")
        self.study = _tab("Stud&y")
        self.review = _tab("Re&view")
        divider = frame("divider")
        divider.setFixedSize(*DIVIDER_SIZE)
        tabs = self.setup, self.calibration, self.record, divider, self.study, self.review
        row = stack(QHBoxLayout(self), *tabs, None, *menus)
        row.setContentsMargins(16, 0, 12, 0)
        row.setSpacing(4)

    def show_state(self, state: SessionState) -> None:
        """Offer the tabs that can be used now, and point out a calibration that awaits a decision."""
        busy = why_busy(state)
        for tab in (self.setup, self.study, self.review):
            offer(tab, busy)
        offer(self.calibration, busy or ("" if state.camera else "Calibrating needs a camera. Choose one in Set up."))
        offer(self.record, busy or ("" if state.profile else "Calibrate first, or use a saved profile in Set up."))
        self.calibration.setText(f"{CALIBRATE} (not saved yet)" if state.candidate else CALIBRATE)


def why_busy(state: SessionState) -> str:
    """Why the page on show cannot be left. It is empty if it can."""
    return "Stop the recording first." if state.mode is Mode.RECORDING else ""


def offer(control: QWidget, why_not: str) -> None:
    """Enable a control or, if there is a reason why not, disable it and give that reason."""
    control.setEnabled(not why_not)
    control.setToolTip(why_not)
    control.setAccessibleDescription(why_not)


def _tab(text: str) -> QPushButton:
    tab = button(text, role="tab")
    tab.setCheckable(True)
    return tab
