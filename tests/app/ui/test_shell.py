"""The row above the pages, and what every page must keep to."""

import shutil
from collections import Counter
from importlib.metadata import version

import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QTabBar, QTabWidget

from app.sources.names import DEMO
from app.storage import paths
from app.ui.pages.subject import Subject

SMALLEST_WINDOW = QSize(920, 470)
"""What a 1080p screen at 200% has left beside a task bar and a title bar."""


def letters_used_twice(window):
    texts = [each.text() for each in window.findChildren(QAbstractButton) if each.isVisible()]
    texts += [each.text() for each in window.findChildren(QLabel) if each.isVisible() and each.buddy()]
    for bar in window.findChildren(QTabBar):
        texts += [bar.tabText(index) for index in range(bar.count()) if bar.isVisible()]
    counts = Counter(QKeySequence.mnemonic(text).toString() for text in texts)
    assert counts["Alt+Y"] >= 1
    return [key for key, count in counts.items() if key and count > 1]


each_part = pytest.mark.parametrize(
    "names", [["setup", "result", "recorder", "saved", "study"], ["review"]], ids="-".join
)


def each_view(window, names):
    """Shows each of these pages with each of its tabs."""
    for page in (getattr(window, name) for name in names):
        window.go(page)
        yield page
        for tabs in page.findChildren(QTabWidget):
            for index in range(tabs.count()):
                tabs.setCurrentIndex(index)
                yield page


@pytest.fixture
def recorded(ready, click, until):
    """A window that has just saved a recording."""
    ready.recorder.seconds.setValue(1)
    click(ready.recorder.record)
    until(lambda: ready.page is ready.saved)
    return ready


@each_part
def test_no_page_uses_a_letter_twice(recorded, click, until, names):
    window = recorded
    if "review" in names:
        click(window.saved.review)
        until(lambda: not window.review.jobs.is_busy)
    click(window.to_study)
    window.study.participant.same_person.show()
    for page in each_view(window, names):
        assert not letters_used_twice(window), page
    click(window.tabs.record)
    window.recorder.seconds.setValue(0)
    click(window.recorder.record)
    until(window.recorder.stop.isVisible)
    assert not letters_used_twice(window)


@each_part
def test_every_page_fits_a_1080p_screen_at_200_per_cent(recorded, qtbot, names):
    window = recorded
    if "review" not in names:
        window.warn("Even a problem must not push the status bar off the screen.")
    window.recorder.over.choose(Subject.SAMPLE)
    window.resize(SMALLEST_WINDOW)
    for page in each_view(window, names):
        qtbot.wait(20)
        assert window.size() == SMALLEST_WINDOW, page
        for area in page.findChildren(QScrollArea):
            assert area.widget().minimumSizeHint().width() <= area.viewport().width() or not area.isVisible(), page


def test_the_wheel_scrolls_a_side_column_and_changes_no_choice(ready, until):
    ready.resize(SMALLEST_WINDOW)
    bar = ready.recorder.findChild(QScrollArea).verticalScrollBar()
    until(bar.isVisible)
    subjects = ready.recorder.over.subjects
    ready.recorder.over.choose(Subject.SAMPLE)
    bar.setValue(10)
    QTest.wheelEvent(ready.windowHandle(), subjects.mapTo(ready, QPointF(20, 10)), QPoint(0, 120))
    assert subjects.currentText() == Subject.SAMPLE.value and bar.value() == 0


def test_the_steps_say_why_they_cannot_be_used_and_lose_nothing(launch, qtbot, click, until):
    window = launch()
    tabs = window.tabs
    until(lambda: "No camera" in window.setup.advice.text())
    assert not tabs.calibration.isEnabled() and "camera" in tabs.calibration.toolTip()
    assert not tabs.record.isEnabled() and "Calibrate first" in tabs.record.toolTip()

    click(window.setup.demo)
    until(lambda: tabs.calibration.isEnabled() and window.isActiveWindow())
    qtbot.keyClick(window, Qt.Key.Key_2, Qt.KeyboardModifier.AltModifier)
    until(lambda: window.page is window.result)
    assert window.result.title.text() == "Not calibrated yet"
    qtbot.keyClick(window, Qt.Key.Key_Return)
    until(window.result.accept.isVisible)
    assert not letters_used_twice(window)

    window.result.name.setText("Sam")
    for tab in (tabs.setup, tabs.review, tabs.study, tabs.calibration):
        assert "not saved" in tabs.calibration.text()
        click(tab)
        assert tab.isChecked()
    click(window.result.accept)
    until(lambda: window.page is window.recorder)
    assert [path.stem for path in paths.saved_profiles(True)] == ["Sam"]

    click(window.recorder.record)
    until(lambda: window.state.recording)
    for way_out in (tabs.setup, tabs.calibration, tabs.study, tabs.review, window.recent):
        assert not way_out.isEnabled() and "Stop the recording" in way_out.toolTip()


def test_a_discarded_calibration_gives_way_to_the_one_in_use(ready, click, until):
    in_use = ready.state.profile
    click(ready.tabs.calibration)
    click(ready.result.calibrate)
    click(ready.result.discard)
    until(lambda: ready.state.candidate is None)
    click(ready.tabs.calibration)
    assert ready.state.profile is in_use and not ready.result.accept.isVisible()
    click(ready.result.go_on)
    assert ready.page is ready.recorder


def test_a_recent_recording_opens_in_review_after_a_restart(recorded, launch, monkeypatch, tmp_path):
    def entries(window):
        window.recent.menu().aboutToShow.emit()
        return window.recent.menu().actions()

    folder = recorded.saved.folder
    gone = shutil.copytree(folder, tmp_path / "gone")
    recorded.recent.remember(gone)
    shutil.rmtree(gone)
    recorded.close()

    window = launch(DEMO)
    opened = []
    monkeypatch.setattr(window.review, "open", opened.append)
    newest, _, clear = entries(window)
    newest.trigger()
    assert opened == [folder] and window.page is window.review
    clear.trigger()
    assert [entry.text() for entry in entries(window)] == ["No recent recordings"]
    assert folder.exists()


def test_help_and_about_open_with_no_camera(launch, qapp, qtbot, until):
    window = launch()
    until(lambda: qapp.activeWindow() is window)  # On Wayland, isActiveWindow is true before it has the keyboard.
    qtbot.keyClick(window, Qt.Key.Key_F1)
    assert window.help.guide.isVisible() and "Calibrate" in window.help.guide.text.toPlainText()
    assert "href" not in window.help.guide.text.toHtml()
    window.help.open_about.trigger()
    about = " ".join(each.text() for each in window.help.about.findChildren(QLabel))
    assert version("arenet-gaze-tracker") in about and "MIT" in about
