import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.analysis.areas import read_areas
from app.storage.recording import read_recording


def test_one_button_runs_a_participant_and_each_image_is_where_the_log_says(launch, qtbot, click, until, images):
    window = launch("demo")
    stage, seen = window.surfaces.stage, []
    click(window.to_study)
    until(lambda: "tracked well" in window.study.advice.text())
    click(window.study.next)
    assert "Choose a folder of images" in window.problem.text()
    window.study.images.choose(images)
    window.study.seconds.setValue(0)
    click(window.study.next)
    for _ in range(3):
        until(lambda: stage.slide and stage.slide.cross)
        until(lambda: not stage.slide.cross)
        qtbot.wait(400)
        picture = stage.screen().grabWindow().toImage()
        pixels = np.array(picture.constBits()).reshape(1080, 1920, 4)[..., :3].astype(int)
        seen.append(np.argwhere(np.ptp(pixels, axis=2) > 200)[[0, -1], ::-1])
        qtbot.keyClick(stage, Qt.Key.Key_M)
        qtbot.keyClick(stage, Qt.Key.Key_Space)
    until(lambda: window.page is window.saved)
    recording = read_recording(window.saved.folder)
    logged = [event for event in recording.events if not event.event.startswith("gap")]
    assert [event.event for event in logged] == ["cross", "stimulus", "marker"] * 3 + ["stimulus_end"]
    for event, (first, last) in zip(logged[1::3], seen, strict=True):
        assert [*first, *last - first + 1] == pytest.approx(event[2:6], abs=1)
    assert recording.info.participant == "P01" and recording.info.validation_after and not stage.isVisible()
    click(window.saved.again)
    assert window.study.name.text() == "P02"


@pytest.mark.parametrize("screenshots", [False, True])
def test_the_desktop_is_kept_only_if_asked(ready, qtbot, click, until, screenshots):
    bar = ready.surfaces.bar
    click(ready.to_study)
    ready.study.over.setCurrentIndex(1)
    assert not ready.study.screenshots.isChecked()
    ready.study.screenshots.setChecked(screenshots)
    click(ready.study.again)
    until(lambda: bar.isVisible() and "0:02" in bar.status.text())
    assert ready.isMinimized()
    click(bar.mark)
    click(bar.stop)
    until(lambda: ready.surfaces.stage.target)
    qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
    until(lambda: ready.page is ready.saved)
    kinds = {event.event for event in read_recording(ready.saved.folder).events}
    assert "marker" in kinds and ("stimulus" in kinds) == bool(list(ready.saved.folder.rglob("*.jpg"))) == screenshots
    assert not bar.isVisible() and not ready.isMinimized()


def test_recordings_are_reviewed_with_no_camera(launch, start_recording, qtbot, click, until, tmp_path, monkeypatch):
    for name, point in (("Ann", (400, 400)), ("Bo", (1400, 400))):
        points = [point] * 50 + [(960, 900)] * 50
        start_recording(points, name, {0: ("page.png", 960, 540, "a.png")}, tmp_path / "study" / name).finish()
    window = launch("first")
    page, view, left = window.review, window.review.view, Qt.MouseButton.LeftButton
    click(window.to_review)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "study"))
    click(page.browse)
    until(lambda: view.replay)

    def at(x, y):
        return view.to_widget(x, y).toPoint()

    def is_hot(x, y):
        return view.grab().toImage().pixelColor(at(x + 12, y)).red() > 120

    assert is_hot(200, 200) and is_hot(700, 200) and is_hot(480, 450)
    page.player.slider.setValue(500)
    assert is_hot(200, 200) and not is_hot(480, 450)
    click(page.player.play)
    until(lambda: page.player.slider.value() == page.player.slider.maximum())

    click(page.editor.tools["rectangle"])
    qtbot.mousePress(view, left, pos=at(100, 100))
    qtbot.mouseRelease(view, left, pos=at(300, 300))
    qtbot.keyClicks(typing := page.editor.names.findChild(QLineEdit), "<b>Logo")
    qtbot.keyClick(typing, Qt.Key.Key_Return)
    until(lambda: view.areas[0].name == "<b>Logo")
    click(page.editor.tools["polygon"])
    for corner in ((600, 100), (900, 100), (900, 112), (600, 100)):
        qtbot.mouseClick(view, left, pos=at(*corner))
    logo, sliver = read_areas(tmp_path / "study/areas.csv")
    assert logo.corners_px.ravel() == pytest.approx([100, 100, 300, 300], abs=2) and len(sliver.corners_px) == 3
    assert "narrower than twice the accuracy" in page.note.text()
    table = page.area_table.model()
    assert [table.index(row, 2).data() for row in range(4)] == ["1000", "0", "0", "0"]

    page.people.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert not is_hot(200, 200) and is_hot(700, 200)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "report"), ""))
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    click(page.report)
    until(lambda: opened)
    assert "&lt;b&gt;Logo" in (tmp_path / "report.html").read_text()
    page.export.menu().actions()[0].trigger()
    until(lambda: len(opened) == 2)
    assert "Bo,page.png,<b>Logo" in next(tmp_path.glob("study/* tables/area_results.csv")).read_text()
