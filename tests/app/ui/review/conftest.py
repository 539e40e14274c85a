import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.ui.review.page import ReviewPage
from app.ui.theme import STYLE
from tests.app.ui.review.using import ANNS_POINT, BOS_POINT, SHARED_POINT, on_view, settle

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def study(start_recording, tmp_path):
    folder = tmp_path / "study"
    for name, own_point in (("Ann", ANNS_POINT), ("Bo", BOS_POINT)):
        points = [(2 * x, 2 * y) for x, y in [own_point] * 50 + [SHARED_POINT] * 50]
        start_recording(points, name, {0: ("page.png", 960, 540, "a.png")}, folder / name).finish()
    return folder


@pytest.fixture
def page(qtbot, study):
    """The page alone, with the study open."""
    page = ReviewPage()
    qtbot.addWidget(page)
    page.setStyleSheet(STYLE)
    page.resize(1180, 640)
    with qtbot.waitExposed(page):
        page.show()
    page.open(study)
    settle(page)
    yield page
    page.close_jobs()


@pytest.fixture
def reopen(page, study):
    def run(folder=study):
        page.open(folder)
        settle(page)

    return run


@pytest.fixture
def drag(page, qtbot):
    """Drags the mouse between two points of the stimulus."""

    def run(start, end):
        start, end = on_view(page, start), on_view(page, end)
        qtbot.mousePress(page.picture.view, LEFT_BUTTON, pos=start)
        qtbot.mouseMove(page.picture.view, end)
        qtbot.mouseRelease(page.picture.view, LEFT_BUTTON, pos=end)

    return run


@pytest.fixture
def type_name(qtbot):
    """Types over the name that is being edited in a list."""

    def run(names, text):
        (typing,) = [each for each in names.findChildren(QLineEdit) if each.isVisible()]
        qtbot.keyClicks(typing, text)
        with qtbot.waitSignal(names.typed):
            qtbot.keyClick(typing, Qt.Key.Key_Return)

    return run


@pytest.fixture
def draw_rectangle(page, click, drag, type_name):
    def draw(start, end, name):
        page.side_tabs.setCurrentWidget(page.editing.areas)
        click(page.editing.areas.tools["rectangle"])
        drag(start, end)
        type_name(page.editing.areas.names, name)

    return draw


@pytest.fixture
def draw_polygon(page, qtbot, click):
    def draw(*clicks):
        page.side_tabs.setCurrentWidget(page.editing.areas)
        click(page.editing.areas.tools["polygon"])
        for point in clicks:
            qtbot.mouseClick(page.picture.view, LEFT_BUTTON, pos=on_view(page, point))

    return draw


@pytest.fixture
def save_as(page, monkeypatch, tmp_path):
    """Does something that asks where to save, and gives the file once it has been written."""

    def run(name, action):
        monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        action()
        settle(page)
        return tmp_path / name

    return run
