"""The look, and the parts that every page is made of.

Colours come from the system's palette, or are legible on both light and dark.
"""

import html
from collections.abc import Callable
from string import Template
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

import assets
from app.live.events import FrameTracked
from app.live.state import SessionState
from app.sources.clock import now_ms

ACCENT = "#2f62d9"
FIRST = "#4a86f0"
SECOND = "#d9730d"
"""These two are for data."""
NEUTRAL = "#858a93"
SIDE_WIDTH = 340
MAX_DIALOG_SHARE_OF_SCREEN = 0.85
ADVICE_HEIGHT = 50
"""Room for two lines, so that the page does not shift as the advice changes."""
DOT_SIZE = 12
MAX_NAME_LENGTH = 60
MAX_LENGTH_S = 24 * 3600

Tone = Literal["good", "fair", "poor", "note"]

STYLE_FOLDER = assets.FOLDER / "style"
STYLE = Template((STYLE_FOLDER / "window.qss").read_text(encoding="utf-8")).substitute(
    folder=STYLE_FOLDER.as_posix(),
    accent=ACCENT,
    focus=FIRST,
    neutral=NEUTRAL,
    line="rgba(128, 128, 128, 70)",
    edge="rgba(128, 128, 128, 130)",
)


def label(text: str = "", role: str = "") -> QLabel:
    """A label in the style of its `role`. It is always plain text, since users' own words end up in these."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(role not in ("step", "badge"))
    made.setProperty("role", role)
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads, which Qt does not notice by itself."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def say(banner: QLabel, text: str, tone: Tone) -> None:
    """Put text in a banner, on the colour of its tone."""
    banner.setText(text)
    restyle(banner, "tone", tone)


def recording_dot() -> QLabel:
    """The red dot that goes before a title while something is being recorded. It is hidden at first."""
    dot = label(role="dot")
    dot.setFixedSize(DOT_SIZE, DOT_SIZE)
    dot.hide()
    return dot


def button(text: str, primary: bool = False, role: str = "") -> QPushButton:
    """A button in the style of its `role`. The `primary` one is the page's next step, and is blue."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setDefault(primary)
    made.setAutoDefault(False)
    return made


def stack(layout: QBoxLayout, *parts: QWidget | QLayout | None) -> QBoxLayout:
    """Add widgets and layouts to `layout`, and give it back. None adds a space that stretches."""
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def frame(role: str) -> QFrame:
    """An empty frame in the style of its `role`."""
    made = QFrame()
    made.setProperty("role", role)
    return made


def card(picture: QWidget, *below: QWidget) -> QFrame:
    """A picture on a panel of its own, with whatever goes under it."""
    made = frame("card")
    column = stack(QVBoxLayout(made), picture, *below)
    column.setContentsMargins(12, 12, 12, 8)
    column.setStretchFactor(picture, 1)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """`content` at the width that there is, with a scroll bar whenever it is too high."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    for part in (area, area.viewport(), content):
        part.setProperty("role", "clear")
    guard = _WheelGuard(area)
    for field in (*content.findChildren(QComboBox), *content.findChildren(QAbstractSpinBox)):
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.installEventFilter(guard)
    return area


class _WheelGuard(QObject):
    """Leaves the mouse's wheel to the scroll area. A list that slid under the pointer would change its choice."""

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel:
            event.ignore()
        return is_wheel


def size_dialog(dialog: QWidget, usual: QSize) -> None:
    """Give a dialog its usual size, or less on a small screen."""
    dialog.resize(usual.boundedTo(dialog.screen().availableSize() * MAX_DIALOG_SHARE_OF_SCREEN))


def literal(text: str) -> str:
    """The user's words for a button or a menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def plain_tooltip(text: str, wraps: bool = True) -> str:
    """The user's words for a tooltip, which would take any markup in them for its own."""
    white_space = "pre-wrap" if wraps else "pre"
    return text and f"<p style='white-space: {white_space}'>{html.escape(text)}</p>"


def every(interval_ms: int, parent: QWidget, action: Callable[[], None]) -> None:
    """Repeat an action for as long as `parent` exists."""
    timer = QTimer(parent)
    timer.timeout.connect(action)
    timer.start(interval_ms)


def describe_elapsed(start_ms: float) -> str:
    """The time since `start_ms`, as minutes and seconds."""
    minutes, seconds = divmod(int(now_ms() - start_ms) // 1000, 60)
    return f"{minutes}:{seconds:02d}"


class Page(QWidget):
    """A picture on the left, and on the right a column that ends in the next step."""

    escape: QPushButton | None = None
    """What the Esc key presses."""
    state = SessionState()
    """The session's latest snapshot."""

    def arrange(self, picture: QWidget, *side: QWidget | QLayout | None) -> None:
        """Lay the page out. The parts of `side` before its None scroll if need be, and the rest stay in view below."""
        split = side.index(None) if None in side else len(side)
        upper = QWidget()
        column = QWidget()
        column.setFixedWidth(SIDE_WIDTH)
        for layout in (
            stack(QVBoxLayout(upper), *side[:split], None),
            stack(QVBoxLayout(column), scrolling(upper), *side[split + 1 :]),
        ):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(8)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(16)
        row.addWidget(picture, 1)
        row.addWidget(column)

    def show_frame(self, event: FrameTracked) -> None:
        """Hear of a frame while the page is on show. Pages with the camera or its advice override this."""

    def show_state(self, state: SessionState) -> None:
        """Take the session's new state, whether or not the page is on show."""
        before = self.state
        self.state = state
        self.state_changed(before)

    def state_changed(self, before: SessionState) -> None:
        """Bring the page up to date with `state`. Pages that depend on the session override this."""

    def focus(self) -> None:
        """Put the keyboard where the user will most likely want it."""
        if next_step := self.next_step():
            next_step.setFocus()

    def next_step(self) -> QPushButton | None:
        """The primary button that is on show, if there is one."""
        buttons = self.findChildren(QPushButton)
        return next((each for each in buttons if each.isDefault() and each.isVisible()), None)
