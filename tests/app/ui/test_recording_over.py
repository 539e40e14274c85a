"""Plain recordings over the screen, an image or a video, as the window's user makes them."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFileDialog, QScrollArea

from app.sources.names import DEMO
from app.storage.recording import read_recording
from app.study.slideshow import Part
from app.ui.pages.subject import Subject
from tests.systems import needs_screenshots


@pytest.fixture
def pick(monkeypatch, qtbot):
    """Chooses from the list of what to record over, and then a file in the dialog. With None that is cancelled."""

    def choose(window, subject, path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path or ""), ""))
        qtbot.keyClicks(window.recorder.over.subjects, subject.value)

    return choose


def test_over_an_image_the_dot_markers_and_checks_work_and_it_stays_a_plain_recording(
    ready, pick, qtbot, click, until, until_slide, let_pass, images
):
    stage = ready.surfaces.stage
    pick(ready, Subject.IMAGE, images / "1 wide.png")
    ready.recorder.dot.setChecked(True)
    click(ready.recorder.record)
    until_slide(ready)
    until(lambda: stage.gaze)
    qtbot.keyClick(stage, Qt.Key.Key_M)
    qtbot.keyClick(stage, Qt.Key.Key_Space)

    qtbot.keyClick(stage, Qt.Key.Key_Q)
    until(lambda: stage.target.place and stage.gaze is None)
    qtbot.keyClick(stage, Qt.Key.Key_Escape)
    until(lambda: stage.isVisible() and stage.scene.view and stage.gaze)
    qtbot.keyClick(stage, Qt.Key.Key_Q)
    until(lambda: "is now" in ready.recorder.check_result.text())
    let_pass(1)
    qtbot.keyClick(stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)

    recording = read_recording(ready.saved.folder)
    logged = [event.event for event in recording.events if not event.event.startswith("gap")]
    assert logged == ["cross", "stimulus", "marker", "trial_done"]
    assert not recording.info.participant and not recording.info.validation_after
    assert not stage.isVisible() and ready.saved.again.text() == "&Record again"
    shown = ready.saved.view.grab().toImage()
    assert shown.pixelColor(5, shown.height() // 2).name() == "#ff0000"


def test_a_video_plays_to_its_end_and_can_be_found_for_a_replay(ready, pick, click, until, write_video, tmp_path):
    video = write_video(tmp_path / "clip.mp4", [np.full((90, 160, 3), grey, np.uint8) for grey in range(100, 115)])
    pick(ready, Subject.VIDEO, video)
    click(ready.recorder.record)
    until(lambda: ready.page is ready.saved)
    folder = ready.saved.folder
    (trial,) = read_recording(folder).info.run.trials
    assert trial.find_video(folder) == folder / "stimuli/clip.mp4"
    assert (folder / "video_frames.csv").exists() and (folder / "heatmap_overlay.png").exists()


def test_a_tall_page_is_scrolled_and_so_is_its_heatmap(ready, pick, qtbot, click, until, until_slide, tmp_path):
    Image.new("RGB", (960, 4000), "white").save(tmp_path / "page.png")
    pick(ready, Subject.IMAGE, tmp_path / "page.png")
    ready.recorder.seconds.setValue(3)
    click(ready.recorder.record)
    until_slide(ready)
    qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_End)
    until(lambda: ready.page is ready.saved)
    scroll_bar = ready.saved.findChild(QScrollArea).verticalScrollBar()
    until(scroll_bar.isVisible)
    with Image.open(ready.saved.folder / "heatmap_transparent.png") as heat:
        assert heat.size == (960, 4000)
        assert np.asarray(heat)[..., 3].sum(axis=1).argmax() > 4000 - 540

    click(ready.saved.again)
    ready.recorder.over.choose(Subject.SCREEN)
    click(ready.recorder.record)
    until(lambda: ready.page is ready.saved and not scroll_bar.isVisible())


@pytest.mark.parametrize("is_kept", [False, pytest.param(True, marks=needs_screenshots)])
def test_the_screen_is_kept_only_if_asked_and_the_next_start_forgets_that(
    ready, launch, qtbot, click, until, until_slide, let_pass, is_kept
):
    assert not ready.recorder.over.keep_screen.isChecked()
    ready.recorder.over.keep_screen.setChecked(is_kept)
    ready.recorder.seconds.setValue(2)
    QCursor.setPos(900, 900)
    click(ready.recorder.record)
    if is_kept:
        until_slide(ready, part=Part.BRIEFING)
        let_pass(0.3)
        qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Space)
    until(lambda: ready.page is ready.saved and not ready.isMinimized())

    folder = ready.saved.folder
    assert any(folder.glob("stimuli/*.jpg")) == (folder / "heatmap_overlay.png").exists() == is_kept
    assert ("Keep pictures of the screen" in ready.saved.about_picture.text()) != is_kept
    assert (folder / "heatmap_transparent.png").exists() and not read_recording(folder).lacks_images
    ready.close()
    assert not launch(DEMO).recorder.over.keep_screen.isChecked()


def test_a_cancelled_dialog_changes_nothing_and_a_bad_file_is_named_at_once(ready, pick, click, until, home, tmp_path):
    pick(ready, Subject.VIDEO, None)
    assert ready.recorder.over.subjects.currentText() == Subject.SCREEN.value

    (tmp_path / "notes.png").write_text("Not a picture")
    ready.recorder.over.choose(Subject.IMAGE, tmp_path / "notes.png")
    until(lambda: ready.problem.isVisible() and "notes.png" in ready.problem.text())
    click(ready.recorder.record)
    until(ready.problem.isVisible)
    assert not any(home.rglob("recording.json"))


def test_digits_replace_the_words_in_length_wherever_the_cursor_is(ready, qtbot):
    length = ready.recorder.seconds
    qtbot.mouseClick(length.lineEdit(), Qt.MouseButton.LeftButton)
    qtbot.keyClicks(length, "30")
    assert length.value() == 30
