import json

import numpy as np
import pytest
from PySide6.QtCore import Qt

from app.sources.names import DEMO
from app.storage.recording import read_recording


def coloured_area(screen):
    """The left, top, width and height of what is not grey on the screen, or None if it all is."""
    picture = screen.grabWindow().toImage()
    pixels = np.array(picture.constBits()).reshape(picture.height(), picture.width(), 4)[..., :3]
    rows, columns = np.nonzero(pixels.max(axis=2) - pixels.min(axis=2) > 200)
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if len(rows) else None


def test_one_button_runs_a_participant_and_each_image_is_where_the_log_says(
    launch, qtbot, click, until, let_pass, images
):
    window = launch(DEMO)
    stage = window.surfaces.stage
    click(window.to_study)
    until(lambda: "tracked well" in window.study.advice.text())
    click(window.study.next)
    assert "Choose a folder of images" in window.problem.text()
    window.study.images.choose(images)
    window.study.seconds.setValue(0)
    click(window.study.next)
    seen = []
    for _ in range(3):
        until(lambda: stage.scene.slide and stage.scene.slide.is_cross)
        until(lambda: not stage.scene.slide.is_cross)
        let_pass(0.4)  # A key pressed at once would be taken for the last image's.
        seen.append(coloured_area(stage.screen()))
        qtbot.keyClick(stage, Qt.Key.Key_M)
        qtbot.keyClick(stage, Qt.Key.Key_Space)
    until(lambda: window.page is window.saved)

    recording = read_recording(window.saved.folder)
    logged = [event for event in recording.events if not event.event.startswith("gap")]
    assert [event.event for event in logged] == ["cross", "stimulus", "marker"] * 3 + ["stimulus_end"]
    for event, area in zip(logged[1::3], seen, strict=True):
        assert area == pytest.approx((event.x_px, event.y_px, event.width_px, event.height_px), abs=1)
    assert recording.info.participant == "P01"
    assert recording.info.validation_after
    assert not stage.isVisible()
    click(window.saved.again)
    assert window.study.name.text() == "P02"


def test_escape_ends_the_images_and_saves_what_was_seen(ready, qtbot, click, until, let_pass, images):
    stage = ready.surfaces.stage
    click(ready.to_study)
    ready.study.images.choose(images)
    click(ready.study.again)
    until(lambda: stage.scene.slide and not stage.scene.slide.is_cross)
    let_pass(0.2)
    qtbot.keyClick(stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)
    assert not stage.isVisible()
    assert [event.label for event in read_recording(ready.saved.folder).events if event.label] == ["1 wide.png"]


def study_with(folder, *names):
    for number, name in enumerate(names):
        (folder / str(number)).mkdir(parents=True)
        (folder / str(number) / "recording.json").write_text(json.dumps({"participant": name}))
    return folder


def test_a_name_that_the_study_has_is_neither_suggested_nor_used_unknowingly(
    launch, qtbot, click, until, images, tmp_path
):
    window = launch(DEMO)
    page = window.study
    click(window.to_study)
    page.images.choose(images)
    assert page.name.text() == "P01"
    page.folder.choose(study_with(tmp_path / "Pilot", "P01", "P02"))
    assert page.name.text() == "P03"
    assert not page.participant.warning.isVisible()

    page.name.selectAll()
    qtbot.keyClicks(page.name, "p02")
    assert page.participant.warning.isVisible()
    page.participant.same_person.click()
    page.folder.choose(study_with(tmp_path / "Main", "P02"))
    click(page.next)
    assert "already has “p02”" in window.problem.text()

    until(lambda: "tracked well" in page.advice.text())
    assert not window.surfaces.stage.isVisible()
    page.participant.same_person.click()
    click(page.next)
    until(window.surfaces.stage.isVisible)


def test_whoever_is_calibrated_is_recorded_again_at_once_but_not_into_a_namesakes_study(
    ready, qtbot, click, until, images, tmp_path
):
    page = ready.study
    click(ready.to_study)
    page.images.choose(images)
    for _ in range(2):
        click(page.again)
        until(lambda: ready.surfaces.stage.scene.slide)
        qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
        until(lambda: ready.page is ready.saved)
        click(ready.saved.again)
    page.folder.choose(study_with(tmp_path / "Other", ready.state.profile_name))
    click(page.again)
    assert "already has “<b>Ann</b> / 1”" in ready.problem.text()
    page.participant.same_person.click()
    click(page.again)
    until(lambda: ready.state.recording)


def test_files_that_will_not_be_shown_are_named_before_anyone_calibrates(launch, click, images):
    window = launch()
    page = window.study
    (images / "<b>advert.mp4").touch()
    click(window.to_study)
    page.images.choose(images)
    assert page.left_out.isVisible()
    assert page.left_out.toPlainText() == "Will not be shown (1): “<b>advert.mp4”"

    (images / "leaflet.pdf").touch()
    click(page.next)
    assert "new files that will not be shown" in window.problem.text()
    assert "leaflet.pdf" in page.left_out.toPlainText()
    page.over.setCurrentIndex(1)
    assert not page.left_out.isVisible()


@pytest.mark.parametrize("screenshots", [False, True])
def test_the_desktop_is_kept_only_if_asked(ready, qtbot, click, until, screenshots):
    bar = ready.surfaces.bar
    click(ready.to_study)
    ready.study.over.setCurrentIndex(1)
    assert not ready.study.screenshots.isChecked()
    ready.study.screenshots.setChecked(screenshots)
    click(ready.study.again)
    until(bar.isVisible)
    until(lambda: "0:00" not in bar.status.text())  # The tick that moves the time on also looks at the screen.
    assert ready.isMinimized()
    click(bar.mark)
    click(bar.stop)
    until(lambda: ready.surfaces.stage.target.place)
    qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)

    kinds = {event.event for event in read_recording(ready.saved.folder).events}
    assert "marker" in kinds
    assert ("stimulus" in kinds) == screenshots
    assert any(ready.saved.folder.rglob("*.jpg")) == screenshots
    assert not bar.isVisible()
    assert not ready.isMinimized()
