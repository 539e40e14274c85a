"""The look, and the parts that every page is made of.

Colours come from the system's palette, or are legible on both light and dark.
"""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from app.live.events import FrameTracked
from app.live.state import SessionState
from app.sources.clock import now_ms

ACCENT = "#2f62d9"
FIRST = "#4a86f0"
SECOND = "#d9730d"
"""These two are for data."""
NEUTRAL = "#858a93"
SIDE_WIDTH = 340
ADVICE_HEIGHT = 58
"""Room for two lines, so that the page does not shift as the advice changes."""
MAX_NAME_LENGTH = 60
MAX_LENGTH_S = 24 * 3600

Tone = Literal["good", "fair", "poor", "note"]

STYLE = f"""
QLabel[role="title"] {{ font-size: 22px; font-weight: 600; }}
QLabel[role="step"] {{ padding: 6px 10px; border: none; }}
QLabel[role="step"][current="true"] {{ font-weight: 600; border-bottom: 2px solid {ACCENT}; }}
QLabel[role="badge"] {{ background: #7a4fd0; color: white; padding: 4px 10px; border-radius: 9px; font-weight: 600; }}
QLabel[role="banner"] {{ padding: 10px 12px; border-radius: 6px; background: rgba(128, 128, 128, 40); }}
QLabel[tone="good"] {{ background: rgba(46, 160, 67, 60); }}
QLabel[tone="fair"] {{ background: rgba(230, 160, 20, 70); }}
QLabel[tone="poor"] {{ background: rgba(225, 60, 50, 70); }}
QPushButton {{
    padding: 8px 16px; border: 2px solid transparent; border-radius: 6px; outline: none;
    background: rgba(128, 128, 128, 50);
}}
QPushButton:hover {{ background: rgba(128, 128, 128, 80); }}
QPushButton:checked {{ background: rgba(47, 98, 217, 90); }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
QPushButton:focus {{ border-color: palette(window-text); }}
QPushButton:default {{ background: {ACCENT}; color: white; font-weight: 600; }}
QPushButton:default:hover {{ background: #2552ba; }}
QPushButton:disabled {{ background: rgba(128, 128, 128, 30); color: {NEUTRAL}; }}
"""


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


def button(text: str, primary: bool = False) -> QPushButton:
    """A button. The `primary` one is the page's next step, and is blue."""
    made = QPushButton(text)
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
        """Lay the page out, with `side` in the column as `stack` takes them."""
        column = QWidget()
        column.setFixedWidth(SIDE_WIDTH)
        layout = stack(QVBoxLayout(column), *side)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(20)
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
