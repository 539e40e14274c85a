import numpy as np
import pytest
from PySide6.QtCore import Qt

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
        until(lambda: stage.slide and stage.slide.is_cross)
        until(lambda: not stage.slide.is_cross)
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
