import json
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor

from app.sources.demo import DemoCamera
from app.sources.names import DEMO
from app.storage.recording import read_recording
from app.study.slideshow import Part
from app.ui.study.trials_tab import NEW_ROWS
from models.errors import UserError
from tests.systems import SYSTEM, needs_screenshots


def coloured_area(screen):
    """The left, top, width and height of what is not grey on the screen, or None if it all is."""
    picture = screen.grabWindow().toImage()
    pixels = np.array(picture.constBits()).reshape(picture.height(), picture.width(), 4)[..., :3]
    rows, columns = np.nonzero(pixels.max(axis=2) - pixels.min(axis=2) > 200)
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if len(rows) else None


@needs_screenshots
def test_one_button_runs_a_participant_and_each_image_is_where_the_log_says(
    launch, qtbot, click, until, until_slide, let_pass, images, add_images
):
    window = launch(DEMO)
    stage = window.surfaces.stage
    click(window.to_study)
    until(lambda: "tracked well" in window.study.advice.text())
    click(window.study.next)
    assert "no trials yet" in window.problem.text()
    add_images(window, images)
    window.study.options.seconds.setValue(0)
    click(window.study.next)
    seen = []
    for _ in range(3):
        until_slide(window, part=Part.CROSS)
        until_slide(window)
        let_pass(0.4)  # A key pressed at once would be taken for the last image's.
        seen.append(coloured_area(stage.screen()))
        qtbot.keyClick(stage, Qt.Key.Key_M)
        qtbot.keyClick(stage, Qt.Key.Key_Space)
    until(lambda: window.page is window.saved)

    recording = read_recording(window.saved.folder)
    logged = [event for event in recording.events if not event.event.startswith("gap")]
    assert [event.event for event in logged] == ["cross", "stimulus", "marker", "trial_done"] * 3 + ["stimulus_end"]
    for event, area in zip(logged[1::4], seen, strict=True):
        assert area == pytest.approx((event.x_px, event.y_px, event.width_px, event.height_px), abs=1)
    assert recording.info.participant == "P01"
    assert recording.info.validation_after
    assert not stage.isVisible()
    click(window.saved.again)
    assert window.study.name.text() == "P02"


def test_escape_ends_the_images_and_saves_what_was_seen(
    ready, qtbot, click, until, until_slide, let_pass, images, add_images
):
    stage = ready.surfaces.stage
    click(ready.to_study)
    add_images(ready, images)
    click(ready.study.again)
    until_slide(ready)
    let_pass(0.2)
    qtbot.keyClick(stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)
    assert not stage.isVisible()
    assert [event.label for event in read_recording(ready.saved.folder).events if event.label] == ["1 wide.png"]


@pytest.fixture
def study_with(make_study):
    def make(folder, *names):
        for number, name in enumerate(names):
            (folder / str(number)).mkdir(parents=True)
            (folder / str(number) / "recording.json").write_text(json.dumps({"participant": name}))
        return make_study({"text": "Welcome"}, folder=folder).folder

    return make


def test_a_name_that_the_study_has_is_neither_suggested_nor_used_unknowingly(
    launch, qtbot, click, until, study_with, tmp_path
):
    window = launch(DEMO)
    page = window.study
    click(window.to_study)
    assert page.name.text() == "P01"
    page.current.open(study_with(tmp_path / "Pilot", "P01", "P02"))
    assert page.name.text() == "P03"
    assert not page.participant.warning.isVisible()

    page.name.selectAll()
    qtbot.keyClicks(page.name, "p02")
    assert page.participant.warning.isVisible()
    page.participant.same_person.click()
    page.current.open(study_with(tmp_path / "Main", "P02"))
    click(page.next)
    assert "already has “p02”" in window.problem.text()

    until(lambda: "tracked well" in page.advice.text())
    assert not window.surfaces.stage.isVisible()
    page.participant.same_person.click()
    click(page.next)
    until(window.surfaces.stage.isVisible)


def test_whoever_is_calibrated_is_recorded_again_at_once_but_not_into_a_namesakes_study(
    ready, qtbot, click, until, images, add_images, study_with, tmp_path
):
    page = ready.study
    click(ready.to_study)
    add_images(ready, images)
    for _ in range(2):
        click(page.again)
        until(lambda: ready.surfaces.presenter)
        qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
        until(lambda: ready.page is ready.saved)
        click(ready.saved.again)
    page.current.open(study_with(tmp_path / "Other", ready.state.profile_name))
    click(page.again)
    assert "already has “<b>Ann</b> / 1”" in ready.problem.text()
    page.participant.same_person.click()
    click(page.again)
    until(lambda: ready.state.recording)


@pytest.mark.parametrize("keep", ["nothing", pytest.param("screenshots", marks=needs_screenshots)])
def test_the_desktop_is_kept_only_if_asked(ready, qtbot, click, until, until_slide, let_pass, keep):
    bar = ready.surfaces.bar
    click(ready.to_study)
    ready.study.trials.insert([NEW_ROWS["A task on the desktop"] | ({} if keep == "nothing" else {"keep": keep})])
    QCursor.setPos(900, 900)
    click(ready.study.again)
    if keep != "nothing":
        until_slide(ready, part=Part.BRIEFING)
        let_pass(0.3)
        qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Space)
    until_slide(ready)
    let_pass(1.5)
    if SYSTEM != "Wayland":  # It tells no window that it is minimised.
        assert ready.isMinimized()
    assert bar.isVisible() == (keep == "nothing")
    QCursor.setPos(960, 0)
    click(bar.mark)
    click(bar.done)
    until(lambda: ready.surfaces.stage.target.place)
    qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)

    recording = read_recording(ready.saved.folder)
    kinds = {event.event for event in recording.events}
    assert "marker" in kinds and not recording.lacks_images
    assert ("stimulus" in kinds) == (keep == "screenshots")
    assert any(ready.saved.folder.rglob("*.jpg")) == (keep == "screenshots")
    assert not any(ready.saved.folder.rglob("*.mp4"))
    assert not bar.isVisible()
    assert not ready.isMinimized()


def test_after_a_crash_the_finished_trials_count_and_the_participant_goes_on(
    ready, launch, qtbot, click, until, until_slide, let_pass, images, add_images, results_of, tmp_path
):
    click(ready.to_study)
    add_images(ready, images)
    ready.study.options.seconds.setValue(1)
    ready.study.options.shuffled.click()
    click(ready.study.again)
    until(lambda: ready.surfaces.presenter)
    order = [turn.trial.name for turn in ready.surfaces.presenter.run.turns]
    until(lambda: until_slide(ready).planned.number == 2)
    let_pass(0.3)
    as_left_by_crash = shutil.copytree(ready.study.current.folder, tmp_path / "crashed")
    ready.close()

    window = launch(DEMO)
    click(window.to_study)
    window.study.current.open(as_left_by_crash)
    assert "at trial 2 of 3" in window.study.go_on.text()
    click(window.study.go_on)
    until(lambda: window.page is window.saved)
    trials = [(each.stimulus.name, each.viewing) for each in results_of(as_left_by_crash).trials]
    assert [name for name, _ in trials] == order
    assert [viewing.trial.number for _, viewing in trials] == [1, 2, 3]
    assert [viewing.length_ms for _, viewing in trials] == pytest.approx([1000] * 3, abs=200)
    assert len({viewing.participant for _, viewing in trials}) == 1
    click(window.saved.again)
    assert not window.study.go_on.isVisible()


def test_trials_keep_their_time_without_a_camera_and_the_next_waits_for_it(
    ready, qtbot, click, until_slide, images, add_images, clock, monkeypatch
):
    click(ready.to_study)
    add_images(ready, images)
    ready.study.options.seconds.setValue(8)
    click(ready.study.again)
    until_slide(ready)
    with monkeypatch.context() as unplugged:
        unplugged.setattr(DemoCamera, "read", Mock(side_effect=UserError("It is unplugged.")))
        while ready.surfaces.presenter.slide.part is not Part.BLANK:
            clock.seconds += 0.2
            qtbot.wait(50)
        assert ready.surfaces.stage.scene.caption == ready.state.camera_problem != ""
    assert until_slide(ready).planned.number == 2
