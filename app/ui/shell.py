"""The main window's frame: its pages, the row above them, the status bar and the keys that every page shares."""

from collections import deque
from statistics import median
from typing import cast

from PySide6.QtCore import QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from app.live import events
from app.sources.clock import now_ms
from app.ui.pages.record import RecordPage
from app.ui.pages.result import ResultPage
from app.ui.pages.saved import SavedPage
from app.ui.pages.setup import SetupPage
from app.ui.pages.study import StudyPage
from app.ui.review.page import ReviewPage
from app.ui.theme import STYLE, Page, button, every, label, restyle, say, stack
from app.ui.widgets.stream_menu import StreamButton

STATUS_MS = 500


class Shell(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gaze-tracker", "settings", self)
        self.setup, self.result, self.saved = SetupPage(settings), ResultPage(), SavedPage()
        self.recorder, self.study, self.review = RecordPage(settings), StudyPage(settings), ReviewPage()
        self.to_study, self.to_review, self.streams = button("Stud&y"), button("Re&view"), StreamButton()
        self.badge, self.problem, self.device = label("Simulated person", "badge"), label(role="banner"), label()
        self.last_frame: events.FrameTracked | None = None
        self._latencies_ms: deque[float] = deque(maxlen=30)
        self._pages = QStackedWidget()
        self._steps: dict[QWidget, list[Page]] = {
            label("1  Set up", "step"): [self.setup],
            label("2  Calibrate", "step"): [self.result],
            label("3  Record", "step"): [self.recorder, self.saved],
        }
        for page in (self.setup, self.result, self.recorder, self.saved, self.study, self.review):
            self._pages.addWidget(page)
        self._build()
        self.go(self.setup)
        every(STATUS_MS, self, self._show_status)

    @property
    def page(self) -> Page:
        return cast(Page, self._pages.currentWidget())

    def go(self, page: Page) -> None:
        self._pages.setCurrentWidget(page)
        for step, pages in self._steps.items():
            restyle(step, "current", page in pages)
        page.focus()

    def warn(self, message: str) -> None:
        say(self.problem, message, "poor")
        self.problem.show()

    def count_frame(self, event: events.FrameTracked) -> None:
        self.last_frame = event
        self._latencies_ms.append(now_ms() - event.tracked.frame.time_ms)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, or else the page's next step."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            if pressed := focused if isinstance(focused, QPushButton) else self.page.next_step():
                pressed.click()
        elif event.key() == Qt.Key.Key_Escape and self.page.escape:
            self.page.escape.click()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ThemeChange:
            self.setStyleSheet(STYLE)  # A style sheet keeps the palette that it was set under.
        return super().event(event)

    def _build(self) -> None:
        self.setWindowTitle("Gaze Tracker")
        self.setStyleSheet(STYLE)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1120, 700)))
        top = stack(QHBoxLayout(), *self._steps, None, self.badge, self.to_study, self.to_review, self.streams)
        column = stack(QVBoxLayout(centre := QWidget()), top, self.problem, self._pages)
        column.setContentsMargins(20, 12, 20, 10)
        column.setSpacing(12)
        column.setStretchFactor(self._pages, 1)
        self.setCentralWidget(centre)
        self.badge.hide()
        self.problem.hide()
        self.device.setWordWrap(False)
        self.statusBar().addPermanentWidget(self.device)

    def _show_status(self) -> None:
        if frame := self.last_frame:
            latency = f"{median(self._latencies_ms):.0f} ms from capture"
            self.statusBar().showMessage(f"{frame.rate_hz:.0f} Hz  ·  {latency}  ·  {frame.dropped} dropped")
        else:
            self.statusBar().clearMessage()
