"""Makes the manual's pictures, by following first-recording.md and first-study.md in the real window with the demo.

Each button is found by the label that the manual gives it, so this fails if the two disagree. Run it on an idle
computer, since the pictures show the frame rate. It takes five minutes.

xvfb-run -a -s "-screen 0 1920x1080x24" .venv/bin/python docs/make_pictures.py
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from PIL import ImageQt
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDesktopServices, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QTabBar, QWidget

import assets
from app.live.commands import OpenCamera
from app.sources.names import DEMO
from app.ui.launch import start_qt
from app.ui.screen import seaside
from app.ui.window import Window

PICTURES = Path(__file__).parent / "pictures"
STIMULI = Path(__file__).parent / "seaside"
WINDOW_SIZE = 1100, 660
WEBP_QUALITY = 90
CONDITIONS = "lit", "unlit"
PARTICIPANTS = 3
AREAS_PX = {"Lighthouse": ((836, 234), (1276, 674)), "Balloon": ((164, 104), (604, 544))}
"""Two opposite corners of each area, in the stimulus."""
POLL_MS = 50
SETTLE_MS = 700
PATIENCE_S = 300
LEFT = Qt.MouseButton.LeftButton


def pause(duration_ms: int = SETTLE_MS) -> None:
    """Let the window run for a while."""
    loop = QEventLoop()
    QTimer.singleShot(duration_ms, loop.quit)
    loop.exec()


def wait_for[Found](find: Callable[[], Found | None], what: str) -> Found:
    """Run the window until `find` gives something."""
    deadline_s = time.monotonic() + PATIENCE_S
    while not (found := find()):
        if time.monotonic() > deadline_s:
            raise TimeoutError(f"The window never showed {what}.")
        pause(POLL_MS)
    return found


def type_in(field: QWidget, text: str) -> None:
    """Type some text, and then Enter."""
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def answer_next_dialog(text: str) -> None:
    """Type into the dialog that is about to open, and accept it."""

    def answer() -> None:
        dialog = QApplication.activeModalWidget()  # PySide drops a dialog's fields along with the last name for it.
        type_in(dialog.focusWidget(), text)

    QTimer.singleShot(SETTLE_MS, answer)


class Reader:
    """Does in the window what a reader of the manual would."""

    def __init__(self, window: Window) -> None:
        self.window = window

    def button(self, label: str) -> QAbstractButton:
        """The button or box with this label, once it can be pressed. A page's own comes before a tab of that name."""

        def find() -> QAbstractButton | None:
            buttons = [*self.window.page.findChildren(QAbstractButton), *self.window.tabs.findChildren(QAbstractButton)]
            usable = (each for each in buttons if each.isVisible() and each.isEnabled())
            return next((each for each in usable if each.text().replace("&", "") == label), None)

        return wait_for(find, f"the button “{label}”")

    def press(self, label: str, answer: str | None = None) -> None:
        """Press a button. If it opens a dialog, `answer` is typed there."""
        button = self.button(label)
        if answer is not None:
            answer_next_dialog(answer)
        button.click()
        pause()

    def open_tab(self, title: str) -> None:
        """Bring one of the page's own tabs to the front."""
        bars = self.window.page.findChildren(QTabBar)
        [(bar, index)] = [(bar, index) for bar in bars for index in range(bar.count()) if bar.tabText(index) == title]
        bar.setCurrentIndex(index)
        pause()

    def type_over(self, container: QWidget, text: str) -> None:
        """Replace the text that is being edited in a table or a list."""
        [field] = [each for each in container.findChildren(QLineEdit) if each.isVisible()]
        type_in(field, text)
        pause()

    def leave_full_screen(self) -> None:
        """Wait for something to fill the screen, and press Esc."""
        stage = self.window.surfaces.stage
        wait_for(stage.isVisible, "anything on the full screen")
        QTest.keyClick(stage, Qt.Key.Key_Escape)
        wait_for(stage.isHidden, "itself again")

    def take_picture(self, name: str) -> None:
        """Save the window as it is now."""
        pause()
        picture = ImageQt.fromqimage(self.window.grab().toImage()).convert("RGB")
        picture.save(PICTURES / f"{name}.webp", quality=WEBP_QUALITY)


def draw_stimuli() -> None:
    """Write the first study's two images: the sample picture, with and without the lighthouse's beam."""
    lit = (assets.FOLDER / "seaside.svg").read_bytes()
    unlit = lit.replace(b'id="lighthouse-answer"', b'display="none"')
    for condition, drawing in zip(CONDITIONS, (lit, unlit), strict=True):
        picture = QImage(seaside.SIZE, QImage.Format.Format_RGB32)
        with QPainter(picture) as painter:
            QSvgRenderer(drawing).render(painter)
        picture.save(str(STIMULI / f"{condition}.png"))


def make_first_recording(reader: Reader) -> None:
    """The steps of first-recording.md."""
    wait_for(lambda: "tracked well" in reader.window.setup.advice.text(), "a green banner")
    reader.take_picture("set-up")
    reader.press("Calibrate")
    reader.button("Accept")
    reader.take_picture("calibration")
    reader.press("Accept")
    reader.press("Try it out")
    reader.leave_full_screen()
    reader.press("Record")
    reader.button("Open the folder")
    reader.take_picture("heatmap")


def design_first_study(reader: Reader) -> None:
    """The steps of first-study.md, up to its first participant."""
    study = reader.window.study
    reader.press("Study")
    reader.press("New…", answer="Seaside")
    reader.press("A folder of images…", answer=str(STIMULI))
    reader.button("Preview")
    column = [each.name for each in study.trials.model.columns].index("condition")
    for row, condition in enumerate(CONDITIONS):
        study.trials.grid.selectRow(row)
        study.trials.grid.edit(study.trials.model.index(row, column))
        reader.type_over(study.trials.grid, condition)
    reader.press("Shuffle for each participant")
    study.trials.grid.clearSelection()
    reader.take_picture("design")
    study.trials.grid.selectRow(0)
    reader.press("Preview")
    reader.leave_full_screen()


def run_participants(reader: Reader) -> None:
    """The button on the page that follows a recording only leads back to the one that starts the next."""
    for number in range(PARTICIPANTS):
        if number:
            reader.press("Next participant")
        reader.open_tab("Camera")
        reader.press("Next participant")
        reader.button("Open the folder")


def review_first_study(reader: Reader) -> None:
    """The steps of first-study.md, from its areas to its report."""
    review = reader.window.review
    view = review.picture.view

    def on_view(point_px: tuple[int, int]) -> QPoint:
        return view.stimulus_to_widget(view.panels()[0]).map(QPointF(*point_px)).toPoint()

    reader.press("Review")
    reader.button("Report…")
    reader.open_tab("Areas")
    for name, (start_px, end_px) in AREAS_PX.items():
        reader.press("Rectangle")
        QTest.mousePress(view, LEFT, pos=on_view(start_px))
        QTest.mouseMove(view, on_view(end_px))
        QTest.mouseRelease(view, LEFT, pos=on_view(end_px))
        reader.type_over(review.editing.areas.names, name)
    review.editing.areas.names.selectAll()
    reader.take_picture("areas")
    reader.press("Copy to…", answer="")
    reader.open_tab("Quality")
    reader.open_tab("Means")
    review.means.scope.setCurrentText("All stimuli")
    wait_for(lambda: review.is_settled, "the means")
    reader.take_picture("means")
    reader.press("Report…", answer="report.html")
    wait_for(lambda: "Saved as report.html" in review.note.text(), "that the report was saved")
    [export_tables] = [each for each in reader.button("Export").menu().actions() if each.text() == "Tables of results…"]
    answer_next_dialog(str(Path.home()))
    export_tables.trigger()
    wait_for(lambda: list(Path.home().glob("*/area_trials.csv")), "that the tables were saved")


def main(home: str) -> None:
    """With a home folder of its own, the window shows none of this machine's paths and changes none of its files."""
    os.environ["HOME"] = home
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        del os.environ[name]
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    start_qt()
    draw_stimuli()
    window = Window(OpenCamera(DEMO))
    window.resize(*WINDOW_SIZE)
    window.show()
    try:
        for follow_steps in (make_first_recording, design_first_study, run_participants, review_first_study):
            follow_steps(Reader(window))
    finally:
        window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, patch.object(QDesktopServices, "openUrl"):
        main(folder)
