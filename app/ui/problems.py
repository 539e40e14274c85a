"""How the window shows a problem, and the report of it that the user can copy."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QPlainTextEdit, QVBoxLayout, QWidget

from app.live.problem_report import PROMISE, Equipment, MonitorSize, problem_report
from app.ui.theme import button, label, say, size_dialog, stack
from app.ui.widgets.monitor_facts import device_pixels

DIALOG_SIZE = QSize(700, 480)
BUTTON_MARGIN = 4


class ProblemBanner(QLabel):
    """The red banner above the page. Its owner connects the button at its right."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "banner")
        self.report = button("Report…", role="small")
        self.report.setAccessibleDescription("Show a report of this problem to copy")
        self.report.setParent(self)

    def show_problem(self, message: str) -> None:
        """Show a message, which keeps clear of the button."""
        self.report.adjustSize()
        say(self, message, "poor")
        self.setStyleSheet(f"ProblemBanner {{ padding-right: {self.report.width() + 3 * BUTTON_MARGIN}px; }}")
        self.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        left = self.width() - self.report.width() - BUTTON_MARGIN
        self.report.move(left, (self.height() - self.report.height()) // 2)


class ReportDialog(QDialog):
    """Shows the whole report, so that the user sees what they would send. Nothing is sent from here."""

    def __init__(self, parent: QWidget | None, equipment: Equipment, problem: str = "") -> None:
        """A `problem` is shown above the report, and is no part of it."""
        super().__init__(parent)
        self.setWindowTitle("Report a problem")
        self.problem = label(role="banner")
        say(self.problem, problem, "poor")
        self.text = QPlainTextEdit(problem_report(_with_display(equipment)), readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The report")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("Copy", primary=True)
        self.copy.clicked.connect(self._copy)
        close = button("Close")
        close.clicked.connect(self.accept)
        advice = label(f"Paste this report into your message to us, and say what you were doing. {PROMISE}")
        stack(QVBoxLayout(self), self.problem, advice, self.text, stack(QHBoxLayout(), None, close, self.copy))
        self.problem.setHidden(not problem)
        self.copy.setFocus()
        size_dialog(self, DIALOG_SIZE)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self.copy.setText("Copied")


def _with_display(equipment: Equipment) -> Equipment:
    monitors = [MonitorSize(*device_pixels(each), each.devicePixelRatio()) for each in QGuiApplication.screens()]
    return equipment._replace(window_system=QGuiApplication.platformName(), monitors=monitors)
