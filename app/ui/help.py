"""Help and About. Both come with the program, and neither has a link, so they need no network."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QMenu, QPushButton, QTextBrowser, QVBoxLayout, QWidget

import assets
from app.storage.release import app_version
from app.ui.theme import button, label, size_dialog, stack

HELP_SIZE = QSize(700, 680)
TEXT_MARGIN = 18
ABOUT_WIDTH = 460
ICON_SIZE = 64
ABOUT = (
    "It makes a webcam an eye tracker, and works everything out on this computer. It is not a medical device.",
    "The code and its trained neural network are under the MIT licence. © 2027 The Gaze Tracker contributors.",
    "MediaPipe’s face models are Google’s, under the Apache 2.0 licence. "
    "The window is made with Qt for Python, under the GNU LGPL 3.",
)


class HelpButton(QPushButton):
    """Its menu opens Help, as F1 does, and About. Its owner connects `open_report`."""

    def __init__(self) -> None:
        super().__init__("Help")
        self.setProperty("role", "menu")
        self.guide: HelpDialog | None = None
        self.about: AboutDialog | None = None
        menu = QMenu(self)
        self.open_guide = menu.addAction("How to use Gaze Tracker", self._show_guide)
        self.open_guide.setShortcut(QKeySequence(Qt.Key.Key_F1))
        self.open_report = menu.addAction("Report a problem…")
        self.open_about = menu.addAction("About Gaze Tracker", self._show_about)
        self.addAction(self.open_guide)
        self.setMenu(menu)

    def _show_guide(self) -> None:
        self.guide = self.guide or HelpDialog(self.window())
        self.guide.show()
        self.guide.activateWindow()

    def _show_about(self) -> None:
        self.about = self.about or AboutDialog(self.window())
        self.about.open()


class HelpDialog(QDialog):
    """The short guide in assets/help.html. It can stay open beside the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gaze Tracker help")
        self.text = QTextBrowser()
        self.text.setAccessibleName("Help")
        self.text.document().setDocumentMargin(TEXT_MARGIN)
        self.text.setHtml((assets.FOLDER / "help.html").read_text(encoding="utf-8"))
        stack(QVBoxLayout(self), self.text, _closing_row(self))
        size_dialog(self, HELP_SIZE)


class AboutDialog(QDialog):
    """The program's version and its licences."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Gaze Tracker")
        icon = QLabel()
        icon.setPixmap(QIcon(str(assets.FOLDER / "icon.svg")).pixmap(ICON_SIZE))
        version = label(f"Version {app_version()}")
        name = stack(QVBoxLayout(), None, label("Gaze Tracker", "title"), version, None)
        name.setSpacing(2)
        heading = stack(QHBoxLayout(), icon, name)
        heading.setStretchFactor(name, 1)
        column = stack(QVBoxLayout(self), heading, *map(label, ABOUT), _closing_row(self))
        column.setContentsMargins(24, 24, 24, 16)
        column.setSpacing(14)
        self.setFixedSize(ABOUT_WIDTH, column.totalHeightForWidth(ABOUT_WIDTH))


def _closing_row(dialog: QDialog) -> QHBoxLayout:
    close = button("Close", primary=True)
    close.clicked.connect(dialog.accept)
    row = QHBoxLayout()
    stack(row, None, close)
    return row
