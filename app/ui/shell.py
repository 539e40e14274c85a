"""The main window's frame: its pages, the row above them, the status bar and the keys that every page shares."""

import sys
from typing import cast

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMainWindow, QPushButton, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from app.live.state import SessionState
from app.storage.failures import note_failure
from app.ui.help import HelpButton
from app.ui.pages.record import RecordPage
from app.ui.pages.result import ResultPage
from app.ui.pages.saved import SavedPage
from app.ui.pages.setup import SetupPage
from app.ui.problems import ProblemBanner, ReportDialog
from app.ui.review.page import ReviewPage
from app.ui.settings import Settings
from app.ui.study.page import StudyPage
from app.ui.theme import STYLE, Page, stack
from app.ui.widgets.recent_menu import RecentButton
from app.ui.widgets.status_bar import StatusBar
from app.ui.widgets.stream_menu import StreamButton
from app.ui.widgets.top_row import TopRow, offer, why_busy

USUAL_SIZE = QSize(1360, 840)
MAX_SHARE_OF_SCREEN = 0.94


class Shell(QMainWindow):
    """Lays the window out. It knows nothing of the engine."""

    page_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        settings = Settings(self)
        self.setup = SetupPage(settings)
        self.result = ResultPage()
        self.recorder = RecordPage(settings)
        self.saved = SavedPage()
        self.study = StudyPage(settings)
        self.review = ReviewPage()
        self._pages: list[Page] = [self.setup, self.result, self.recorder, self.saved, self.study, self.review]
        self.recent = RecentButton(settings)
        self.streams = StreamButton()
        self.help = HelpButton()
        self.tabs = TopRow(self.recent, self.streams, self.help)
        self.to_study = self.tabs.study
        self.to_review = self.tabs.review
        self._pages_of_each_tab: dict[QPushButton, list[Page]] = {
            self.tabs.setup: [self.setup],
            self.tabs.calibration: [self.result],
            self.tabs.record: [self.recorder, self.saved],
            self.tabs.study: [self.study],
            self.tabs.review: [self.review],
        }
        self.problem = ProblemBanner()
        self.status = StatusBar()
        self.report: ReportDialog | None = None
        for asked in (self.problem.report.clicked, self.setup.report.clicked, self.help.open_report.triggered):
            asked.connect(self._show_report)
        self._stack = QStackedWidget()
        self._stack.currentChanged.connect(self.page_changed)
        self._lay_out()
        self.go(self.setup)

    @property
    def page(self) -> Page:
        """The page on show."""
        return cast(Page, self._stack.currentWidget())

    def go(self, page: Page) -> None:
        """Show a page, and underline its tab."""
        for each in self._pages:  # Otherwise the window could be no smaller than its largest page.
            policy = QSizePolicy.Policy.Preferred if each is page else QSizePolicy.Policy.Ignored
            each.setSizePolicy(policy, policy)
        self._stack.setCurrentWidget(page)
        for tab, pages in self._pages_of_each_tab.items():
            tab.setChecked(page in pages)
        page.focus()

    def warn(self, message: str) -> None:
        """Show a problem above the page. If an error is being handled, it is noted for the report."""
        if error := sys.exception():
            note_failure(error)
        self.problem.show_problem(message)

    def show_state(self, state: SessionState) -> None:
        """Bring the frame and every page up to date."""
        self.tabs.show_state(state)
        offer(self.recent, why_busy(state))
        self.status.show_state(state)
        for page in self._pages:
            page.show_state(state)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, or else the page's next step. Esc presses the page's way out."""
        pressed = None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            pressed = focused if isinstance(focused, QPushButton) else self.page.next_step()
        elif event.key() == Qt.Key.Key_Escape:
            pressed = self.page.escape
        if pressed:
            pressed.click()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ThemeChange:
            self.setStyleSheet(STYLE)  # A style sheet keeps the palette that it was set under.
        return super().event(event)

    def _show_report(self) -> None:
        if self.report:
            self.report.deleteLater()
        self.report = ReportDialog(self, self.status.equipment)
        self.report.open()

    def _lay_out(self) -> None:
        self.setWindowTitle("Gaze Tracker")
        self.setStyleSheet(STYLE)
        self.resize((self.screen().availableSize() * MAX_SHARE_OF_SCREEN).boundedTo(USUAL_SIZE))
        for page in self._pages:
            self._stack.addWidget(page)
        body = stack(QVBoxLayout(), self.problem, self._stack)
        body.setContentsMargins(16, 10, 16, 10)
        body.setSpacing(10)
        body.setStretchFactor(self._stack, 1)
        centre = QWidget()
        column = stack(QVBoxLayout(centre), self.tabs, body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.problem.hide()
