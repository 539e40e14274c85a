import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from app.analysis.areas_file import read_areas
from app.ui.review.page import ReviewPage
from app.ui.theme import STYLE
from tests.app.ui.review.using import (
    ANNS_POINT,
    BOS_POINT,
    SHARED_POINT,
    cells_of,
    is_hot,
    listed_areas,
    on_view,
    settle,
)


def test_recordings_are_reviewed_with_no_camera(launch, study, click, until, monkeypatch):
    window = launch()
    page = window.review
    click(window.to_review)
    assert not page.report.isEnabled()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(study))
    click(page.browse)
    until(lambda: page.picture.view.replay)
    assert is_hot(page, ANNS_POINT)
    assert is_hot(page, BOS_POINT)
    assert is_hot(page, SHARED_POINT)


def test_the_heatmap_shows_the_gaze_up_to_the_sliders_moment(page):
    page.picture.player.slider.setValue(500)
    assert is_hot(page, ANNS_POINT)
    assert not is_hot(page, SHARED_POINT)


def test_only_ticked_recordings_are_shown(page, click):
    page.people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert not is_hot(page, ANNS_POINT)
    assert is_hot(page, BOS_POINT)

    page.people.recordings.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert page.picture.view.replay is None
    assert not page.export.isEnabled()

    click(page.people.everyone)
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
    assert [row["Dwell, ms"] for row in cells_of(page, page.by_person)] == ["1000", "0", "0", "0"]


def test_the_selected_area_is_deleted(page, study, draw_rectangle, click):
    draw_rectangle((100, 100), (300, 300), "Logo")
    draw_rectangle((600, 100), (800, 300), "Menu")
    page.editing.areas.names.select_rows([0])
    click(page.editing.areas.remove)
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
    page.people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)

    click(page.report)
    until(lambda: opened)
    assert "&lt;b&gt;Logo" in (tmp_path / "report.html").read_text("utf-8")

    (tables,) = [action for action in page.export.menu().actions() if action.text() == "Tables of results…"]
    tables.trigger()
    until(lambda: len(opened) == 2)
    (exported,) = study.glob("* tables/area_results.csv")
    assert "Bo,page.png,<b>Logo" in exported.read_text()
    assert "Ann" not in exported.read_text()


def test_a_damaged_recording_is_named_and_the_rest_are_shown(page, study, reopen):
    (study / "Bo/recording.json").write_text("{")
    reopen()
    assert is_hot(page, ANNS_POINT)
    assert page.note.isVisible()
    assert page.note.text().startswith("Left out Bo.")


def test_a_new_note_is_told_once_and_its_tab_stays_marked(page, study, reopen, draw_rectangle):
    notes_tab = page.tabs.indexOf(page.notes)
    assert not page.note.isVisible()
    assert page.tabs.tabIcon(notes_tab).isNull()

    (study / "areas.csv").write_text("stimulus,area,x_px,y_px\nmistyped,Logo,5,5\nmistyped,Logo,300,300\n")
    reopen()
    assert page.note.isVisible()
    assert page.note.text() == page.notes.item(0).text()
    assert "mistyped" in page.note.text()

    draw_rectangle((100, 100), (300, 300), "Menu")
    assert not page.note.isVisible()
    assert not page.tabs.tabIcon(notes_tab).isNull()


def test_flags_are_shown_for_as_long_as_their_person_is_included(page, study, record, reopen):
    record(study / "Cy", "Cy", shown={0: ("page.png", 960, 540, "a.png")}, simulated=True)
    reopen()
    assert page.people.recordings.item(2).text().startswith("Cy (simulated), ")
    page.people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert page.note.isVisible()
    assert page.note.text() == "Flagged here: simulated (Cy)."
    page.people.recordings.item(2).setCheckState(Qt.CheckState.Unchecked)
    assert not page.note.isVisible()


def test_areas_stay_on_their_own_image_whoever_is_ticked(page, study, record, reopen, draw_rectangle, click):
    record(study / "Cy", "Cy", shown={0: ("page.png", 960, 540, "another.png")})
    reopen()
    draw_rectangle((100, 100), (300, 300), "Logo")

    page.people.recordings.itemDoubleClicked.emit(page.people.recordings.item(2))
    assert (page.stimuli.currentText(), listed_areas(page)) == ("page.png (2)", [])
    draw_rectangle((600, 100), (800, 300), "Menu")

    page.people.recordings.itemDoubleClicked.emit(page.people.recordings.item(0))
    assert (page.stimuli.currentText(), listed_areas(page)) == ("page.png", ["Logo"])


def test_an_area_is_changed_in_the_file_that_holds_it(page, study, reopen, click):
    (study / "Monday").mkdir()
    (study / "Bo").rename(study / "Monday/Bo")
    (study / "Monday/areas.csv").write_text("stimulus,area,x_px,y_px\npage,Logo,5,5\npage,Logo,300,300\n")
    reopen()
    assert listed_areas(page) == ["Logo"]
    page.side_tabs.setCurrentWidget(page.editing.areas)
    page.editing.areas.names.select_rows([0])
    click(page.editing.areas.remove)
    assert read_areas(study / "Monday/areas.csv") == listed_areas(page) == []


def test_a_scanpath_is_not_drawn_beyond_the_image(page, study, record, reopen):
    record(study / "Cy", "Cy", [(960, 540)] * 25 + [(100, 540)] * 25, {0: ("a tall one.png", 540, 1080, "b.png")})
    reopen()
    page.people.recordings.itemDoubleClicked.emit(page.people.recordings.item(2))
    page.picture.mode.setCurrentText("Scanpaths")
    settle(page)
    drawn = page.picture.view.grab().toImage()
    on_path, beyond_edge = (100, 540), (-100, 540)
    colours = [[drawn.pixel(on_view(page, (x, y + down))) for down in (0, 200)] for x, y in (on_path, beyond_edge)]
    assert [on_line == below for on_line, below in colours] == [False, True]


def test_an_export_that_fails_leaves_no_folder(page, study, qtbot, room_for, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(study))
    with room_for(100), qtbot.waitSignal(page.jobs.failed):
        page.export.menu().actions()[0].trigger()
    assert "file too large" in page.note.text()
    assert sorted(path.name for path in study.iterdir()) == ["Ann", "Bo"]


def test_a_page_that_is_styled_while_hidden_asks_for_no_more_width_than_it_needs(qtbot):
    window = QStackedWidget()
    qtbot.addWidget(window)
    page = ReviewPage()
    window.setStyleSheet(STYLE)
    for each in (QWidget(), page):
        window.addWidget(each)
    window.show()
    asked = page.minimumSizeHint().width()
    window.setCurrentWidget(page)
    settle(page)
    page.close_jobs()
    assert asked == page.minimumSizeHint().width()
