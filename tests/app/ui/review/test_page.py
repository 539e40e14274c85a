import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.analysis.areas_file import read_areas
from app.ui.review.page import ReviewPage

LEFT_BUTTON = Qt.MouseButton.LeftButton
DWELL_COLUMN = 2

# In the image, whose pixels are the screen's halved, each looks at their own point and then at the shared one.
ANNS_POINT = 200, 200
BOS_POINT = 700, 200
SHARED_POINT = 480, 450


@pytest.fixture
def study(start_recording, tmp_path):
    folder = tmp_path / "study"
    for name, own_point in (("Ann", ANNS_POINT), ("Bo", BOS_POINT)):
        points = [(2 * x, 2 * y) for x, y in [own_point] * 50 + [SHARED_POINT] * 50]
        start_recording(points, name, {0: ("page.png", 960, 540, "a.png")}, folder / name).finish()
    return folder


@pytest.fixture
def page(qtbot, until, study):
    """The page alone, with the study open."""
    page = ReviewPage()
    qtbot.addWidget(page)
    page.resize(1080, 640)
    with qtbot.waitExposed(page):
        page.show()
    page.open(study)
    until(lambda: page.view.replay)
    yield page
    page.jobs.close()


@pytest.fixture
def draw_rectangle(page, qtbot, click):
    def draw(start, end, name):
        click(page.editor.tools["rectangle"])
        qtbot.mousePress(page.view, LEFT_BUTTON, pos=on_view(page, start))
        qtbot.mouseRelease(page.view, LEFT_BUTTON, pos=on_view(page, end))
        (typing,) = [each for each in page.editor.names.findChildren(QLineEdit) if each.isVisible()]
        qtbot.keyClicks(typing, name)
        with qtbot.waitSignal(page.editor.rename_asked):
            qtbot.keyClick(typing, Qt.Key.Key_Return)

    return draw


@pytest.fixture
def draw_polygon(page, qtbot, click):
    def draw(*clicks):
        click(page.editor.tools["polygon"])
        for point in clicks:
            qtbot.mouseClick(page.view, LEFT_BUTTON, pos=on_view(page, point))

    return draw


def on_view(page, point_px):
    return page.view.stimulus_to_widget().map(QPointF(*point_px)).toPoint()


def is_hot(page, point_px):
    x, y = point_px
    beside_the_gazes_dot = on_view(page, (x + 12, y))
    return page.view.grab().toImage().pixelColor(beside_the_gazes_dot).red() > 120


def listed_areas(page):
    return [page.editor.names.item(row).text() for row in range(page.editor.names.count())]


def test_recordings_are_reviewed_with_no_camera(launch, study, click, until, monkeypatch):
    window = launch()
    page = window.review
    click(window.to_review)
    assert not page.report.isEnabled()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(study))
    click(page.browse)
    until(lambda: page.view.replay)
    assert is_hot(page, ANNS_POINT)
    assert is_hot(page, BOS_POINT)
    assert is_hot(page, SHARED_POINT)


def test_the_heatmap_shows_the_gaze_up_to_the_sliders_moment(page):
    page.player.slider.setValue(500)
    assert is_hot(page, ANNS_POINT)
    assert not is_hot(page, SHARED_POINT)


def test_only_ticked_recordings_are_shown(page, click):
    page.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert not is_hot(page, ANNS_POINT)
    assert is_hot(page, BOS_POINT)

    page.recordings.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert page.view.replay is None
    assert not page.export.isEnabled()

    click(page.everyone)
    assert is_hot(page, ANNS_POINT)


def test_drawn_areas_are_saved_and_measured(page, study, draw_rectangle, draw_polygon):
    draw_rectangle((100, 100), (300, 300), "<b>Logo")
    draw_polygon((600, 100), (900, 100), (900, 112), (600, 100))

    logo, sliver = read_areas(study / "areas.csv")
    assert logo.name == "<b>Logo"
    assert logo.shapes_px[0].ravel() == pytest.approx([100, 100, 300, 300], abs=2)
    assert len(sliver.shapes_px[0]) == 3
    assert page.note.isVisible()
    assert "narrower than twice the accuracy" in page.note.text()
    table = page.area_table.model()
    assert [table.index(row, DWELL_COLUMN).data() for row in range(4)] == ["1000", "0", "0", "0"]


def test_the_selected_area_is_deleted(page, study, draw_rectangle, click):
    draw_rectangle((100, 100), (300, 300), "Logo")
    draw_rectangle((600, 100), (800, 300), "Menu")
    page.editor.names.setCurrentRow(0)
    click(page.editor.remove)
    assert [area.name for area in read_areas(study / "areas.csv")] == listed_areas(page) == ["Menu"]


def test_a_name_that_is_taken_is_refused_and_taken_back(page, draw_rectangle):
    draw_rectangle((100, 100), (300, 300), "Logo")
    draw_rectangle((600, 100), (800, 300), "logo")
    assert page.note.text() == "The area “logo” exists already."
    assert listed_areas(page) == ["Logo", "Area 2"]


def test_a_folder_with_no_recording_is_told_and_the_study_stays(page, qtbot, tmp_path):
    with qtbot.waitSignal(page.jobs.failed):
        page.open(tmp_path / "nothing")
    assert "There is no recording" in page.note.text()
    assert is_hot(page, ANNS_POINT)


def test_a_bad_areas_file_is_told_and_the_recordings_are_still_shown(page, study, until):
    (study / "areas.csv").write_text("stimulus,area,x_px,y_px\npage,Dot,5,5\n")
    page.open(study)
    until(lambda: page.note.text() != "Opening…" or not page.note.isVisible())
    assert "needs 2 corners" in page.note.text()
    assert is_hot(page, ANNS_POINT)


def test_the_report_and_exports_have_the_areas_and_the_ticked_recordings(
    page, study, draw_rectangle, click, until, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "report"), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(study))
    draw_rectangle((100, 100), (300, 300), "<b>Logo")
    page.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)

    click(page.report)
    until(lambda: opened)
    assert "&lt;b&gt;Logo" in (tmp_path / "report.html").read_text()

    (tables,) = [action for action in page.export.menu().actions() if action.text() == "Tables of results…"]
    tables.trigger()
    until(lambda: len(opened) == 2)
    (exported,) = study.glob("* tables/area_results.csv")
    assert "Bo,page.png,<b>Logo" in exported.read_text()
    assert "Ann" not in exported.read_text()


@pytest.fixture
def reopen(page, study, until):
    def run():
        shown = page.view.replay
        page.open(study)
        until(lambda: page.view.replay is not shown)

    return run


def test_a_damaged_recording_is_named_and_the_rest_are_shown(page, study, reopen):
    (study / "Bo/recording.json").write_text("{")
    reopen()
    assert is_hot(page, ANNS_POINT)
    assert page.notes.isVisible()
    assert page.notes.item(0).text().startswith("Left out Bo.")


def test_notes_come_to_the_front_once_and_their_tab_stays_marked(page, study, reopen, draw_rectangle):
    notes_tab = page.tabs.indexOf(page.notes)
    assert not page.notes.isVisible()
    assert page.tabs.tabIcon(notes_tab).isNull()

    (study / "areas.csv").write_text("stimulus,area,x_px,y_px\nmistyped,Logo,5,5\nmistyped,Logo,300,300\n")
    reopen()
    assert page.notes.isVisible()
    assert "mistyped" in page.notes.item(0).text()

    draw_rectangle((100, 100), (300, 300), "Menu")
    assert page.area_table.isVisible()
    assert not page.tabs.tabIcon(notes_tab).isNull()


def test_flags_are_shown_for_as_long_as_their_person_is_included(page, study, record, reopen):
    assert not page.flagged.isVisible()
    record(study / "Cy", "Cy", shown={0: ("page.png", 960, 540, "a.png")}, simulated=True)
    reopen()
    assert page.recordings.item(2).text().startswith("Cy (simulated), ")
    assert page.flagged.isVisible()
    assert page.flagged.text() == "Flagged here: simulated (Cy)."
    page.recordings.item(2).setCheckState(Qt.CheckState.Unchecked)
    assert not page.flagged.isVisible()


def test_areas_stay_on_their_own_image_whoever_is_ticked(page, study, record, reopen, draw_rectangle, click):
    record(study / "Cy", "Cy", shown={0: ("page.png", 960, 540, "another.png")})
    reopen()
    draw_rectangle((100, 100), (300, 300), "Logo")

    page.recordings.itemDoubleClicked.emit(page.recordings.item(2))
    assert (page.stimuli.currentText(), listed_areas(page)) == ("page.png (2)", [])
    draw_rectangle((600, 100), (800, 300), "Menu")

    page.recordings.itemDoubleClicked.emit(page.recordings.item(0))
    assert (page.stimuli.currentText(), listed_areas(page)) == ("page.png", ["Logo"])


def test_an_area_is_changed_in_the_file_that_holds_it(page, study, reopen, click):
    (study / "Monday").mkdir()
    (study / "Bo").rename(study / "Monday/Bo")
    (study / "Monday/areas.csv").write_text("stimulus,area,x_px,y_px\npage,Logo,5,5\npage,Logo,300,300\n")
    reopen()
    assert listed_areas(page) == ["Logo"]
    click(page.editor.remove)
    assert read_areas(study / "Monday/areas.csv") == listed_areas(page) == []


def test_a_scanpath_is_not_drawn_beyond_the_image(page, study, record, reopen):
    record(study / "Cy", "Cy", [(960, 540)] * 25 + [(100, 540)] * 25, {0: ("a tall one.png", 540, 1080, "b.png")})
    reopen()
    page.recordings.itemDoubleClicked.emit(page.recordings.item(2))
    page.mode.setCurrentText("Scanpaths")
    drawn = page.view.grab().toImage()
    on_path, beyond_edge = (100, 540), (-100, 540)
    colours = [[drawn.pixel(on_view(page, (x, y + down))) for down in (0, 200)] for x, y in (on_path, beyond_edge)]
    assert [on_line == below for on_line, below in colours] == [False, True]


def test_an_export_that_fails_leaves_no_folder(page, study, qtbot, room_for, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(study))
    with room_for(100), qtbot.waitSignal(page.jobs.failed):
        page.export.menu().actions()[0].trigger()
    assert "file too large" in page.note.text()
    assert sorted(path.name for path in study.iterdir()) == ["Ann", "Bo"]
