import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from app.study.kinds import Kind
from app.study.people import People
from app.study.slideshow import Part
from app.study.study import Study
from tests.systems import SYSTEM


@pytest.fixture
def window(launch, click):
    """On the Study page, with no camera."""
    opened = launch()
    click(opened.to_study)
    return opened


@pytest.fixture
def type_into(qtbot):
    def edit(grid, row, column, text):
        index = grid.model().index(row, [each.name for each in grid.model().columns].index(column))
        grid.selectionModel().setCurrentIndex(index, grid.selectionModel().SelectionFlag.NoUpdate)
        grid.edit(index)
        editor = grid.indexWidget(index)
        editor.selectAll()
        qtbot.keyClicks(editor, text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        QApplication.processEvents()

    return edit


def test_a_folder_of_images_makes_a_study_that_is_the_same_after_a_restart(
    window, launch, click, until, images, add_images, tmp_path
):
    like_html = "&lt;advert.mp4" if SYSTEM == "Windows" else "<b>advert.mp4"  # There no name may have a <.
    (images / like_html).touch()
    window.study.current.open(tmp_path / "First")
    for _ in range(2):
        add_images(window, images)
    assert window.study.trials.notes.toPlainText() == f"Not added (1): “{like_html}”"
    window.study.options.seconds.setValue(4)
    window.study.current.open(tmp_path / "Second")
    window.close()

    again = launch()
    click(again.to_study)
    page = again.study
    assert page.current.folder.name == "Second" and page.options.seconds.value() == 5
    page.chooser.recent.setCurrentIndex(1)
    page.chooser.recent.activated.emit(1)
    assert page.options.seconds.value() == 4 and page.trials.model.rowCount() == 3
    until(lambda: page.trials.model.cell(0, "stimulus").picture)
    assert page.trials.model.cell(0, "stimulus").picture.toImage().pixelColor(9, 9).name() == "#ff0000"


def test_the_table_is_edited_in_place_and_saved_at_once(window, click, images, add_images, type_into):
    add_images(window, images)
    tab = window.study.trials
    tab.grid.selectAll()
    type_into(tab.grid, 1, "block", "A")
    tab.grid.selectRow(2)
    type_into(tab.grid, 2, "seconds", "0,5")
    click(tab.up)
    tab.grid.selectRow(0)
    click(tab.remove)
    trials = Study(window.study.current.folder).design.trials
    assert [(each.name, each.seconds, each.block) for each in trials] == [
        ("10 small.png", 0.5, "A"),
        ("2 tall.jpg", 5, "A"),
    ]
    assert not window.problem.isVisible()


def test_every_fault_is_named_and_marked_before_anyone_sits_down(window, click, until, images, add_images):
    add_images(window, images)
    stimuli = window.study.current.folder / "stimuli"
    (stimuli / "clip.mp4").write_text("Not a video")
    window.study.current.reload()
    window.study.trials.insert([{"stimulus": "clip.mp4"}, {"text": "Hi", "keys": "tab"}, {"text": "\U00017000"}])
    (stimuli / "2 tall.jpg").unlink()
    click(window.study.next)
    until(window.problem.isVisible)
    for words in ("Trial 2 needs “2 tall.jpg”", "Trial 4 shows “clip.mp4”", "Trial 5 has the key", "U+17000"):
        assert words in window.problem.text()
    assert sorted(window.study.trials.model.faults) == [1, 3, 4, 5]
    assert not window.surfaces.stage.isVisible()


def test_a_preview_needs_no_camera_and_records_nothing(window, qtbot, click, until, until_slide, clock):
    tab = window.study.trials
    tab.insert([{"text": "Skipped"}, {"text": "How much?", "scale": "5"}, {"text": "Task", "keep": "video"}])
    tab.grid.selectRow(1)
    files = sorted(window.study.current.folder.rglob("*"))
    click(tab.preview)
    assert until_slide(window).trial.kind is Kind.QUESTION
    qtbot.keyClicks(window.surfaces.stage, "65")
    until_slide(window, part=Part.BRIEFING)
    qtbot.keyClick(window.surfaces.stage, Qt.Key.Key_Escape)
    assert not window.surfaces.stage.isVisible()

    click(tab.preview)
    until_slide(window)
    qtbot.keyClicks(window.surfaces.stage, "1")
    until_slide(window, part=Part.BRIEFING)
    clock.seconds += 1
    qtbot.keyClicks(window.surfaces.stage, " ")
    until_slide(window, Kind.DESKTOP)
    clock.seconds += 1
    qtbot.wait(100)
    window.surfaces.bar.done.click()
    until(lambda: window.surfaces.presenter.is_drawn)
    clock.seconds += 1
    until(lambda: window.surfaces.presenter is None)
    assert sorted(window.study.current.folder.rglob("*")) == files and not window.isMinimized()


def test_participants_are_edited_and_a_later_change_is_pointed_out(
    window, make_study, plan_for, record, images, type_into
):
    study = make_study(images=images)
    record(study.folder / "2027-01-05 10.30.00 Kim", "Kim", run=plan_for(study).run.info)
    page = window.study
    page.current.open(study.folder)
    page.tabs.setCurrentWidget(page.people)
    type_into(page.people.grid, 0, "participant", "P01")
    type_into(page.people.grid, 0, "excluded_because", "A pilot")
    assert People(study.folder).exclusion_of("P01") == "A pilot"
    assert page.name.text() == "P02" and not page.changes.isVisible()
    page.options.seconds.setValue(4)
    assert page.changes.isVisible() and "since P01 was recorded" in page.changes.text()


def test_a_problem_that_is_told_while_the_camera_opens_stays_in_view(window, until):
    window.warn("Trial 2 is missing.")
    until(lambda: not window.setup.demo.isHidden())
    assert window.problem.isVisible()
