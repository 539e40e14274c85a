"""The main window's frame: its pages, the row above them, the status bar and the keys that every page shares."""

from typing import cast

from PySide6.QtCore import QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from app.live.state import Mode, SessionState
from app.ui.pages.record import RecordPage
from app.ui.pages.result import ResultPage
from app.ui.pages.saved import SavedPage
from app.ui.pages.setup import SetupPage
from app.ui.review.page import ReviewPage
from app.ui.study.page import StudyPage
from app.ui.theme import STYLE, Page, button, label, restyle, say, stack
from app.ui.widgets.status_bar import StatusBar
from app.ui.widgets.stream_menu import StreamButton

USUAL_SIZE = QSize(1120, 700)
MAX_SHARE_OF_SCREEN = 0.94


class Shell(QMainWindow):
    """Lays the window out. It knows nothing of the engine."""

    def __init__(self) -> None:
        super().__init__()
        settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gaze-tracker", "settings", self)
        self.setup = SetupPage(settings)
        self.result = ResultPage()
        self.recorder = RecordPage(settings)
        self.saved = SavedPage()
        self.study = StudyPage(settings)
        self.review = ReviewPage()
        self._pages: list[Page] = [self.setup, self.result, self.recorder, self.saved, self.study, self.review]
        self._pages_of_each_step: dict[QWidget, list[Page]] = {
            label("1  Set up", "step"): [self.setup],
            label("2  Calibrate", "step"): [self.result],
            label("3  Record", "step"): [self.recorder, self.saved],
        }
        self.badge = label("Simulated person", "badge")
        self.to_study = button("Stud&y")
        self.to_review = button("Re&view")
        self.streams = StreamButton()
        self.problem = label(role="banner")
        self.status = StatusBar()
        self._stack = QStackedWidget()
        self._lay_out()
        self.go(self.setup)

    @property
    def page(self) -> Page:
        """The page on show."""
        return cast(Page, self._stack.currentWidget())

    def go(self, page: Page) -> None:
        """Show a page, and underline its step."""
        self._stack.setCurrentWidget(page)
        for step, pages in self._pages_of_each_step.items():
            restyle(step, "current", page in pages)
        page.focus()

    def warn(self, message: str) -> None:
        """Show a problem above the page."""
        say(self.problem, message, "poor")
        self.problem.show()

    def show_state(self, state: SessionState) -> None:
        """Bring the frame and every page up to date."""
        self.badge.setVisible(state.is_simulated)
        self.status.show_accuracy(state)
        for way_out in (self.to_study, self.to_review):
            way_out.setEnabled(state.mode is not Mode.RECORDING)
        if state.camera is None or state.camera_problem:
            self.status.show_no_frames()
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

    def _lay_out(self) -> None:
        self.setWindowTitle("Gaze Tracker")
        self.setStyleSheet(STYLE)
        self.resize((self.screen().availableSize() * MAX_SHARE_OF_SCREEN).boundedTo(USUAL_SIZE))
        for page in self._pages:
            self._stack.addWidget(page)
        steps = self._pages_of_each_step
        top_row = stack(QHBoxLayout(), *steps, None, self.badge, self.to_study, self.to_review, self.streams)
        centre = QWidget()
        column = stack(QVBoxLayout(centre), top_row, self.problem, self._stack)
        column.setContentsMargins(20, 12, 20, 10)
        column.setSpacing(12)
        column.setStretchFactor(self._stack, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.problem.hide()
