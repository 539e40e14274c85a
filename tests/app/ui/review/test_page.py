import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.analysis.areas_file import read_areas


def test_recordings_are_reviewed_with_no_camera(launch, save_recording, qtbot, click, until, tmp_path, monkeypatch):
    for name, point in (("Ann", (400, 400)), ("Bo", (1400, 400))):
        points = [point] * 50 + [(960, 900)] * 50
        save_recording(points, name, {0: ("page.png", 960, 540, "a.png")}, tmp_path / "study" / name)
    window = launch()
    page, view, left = window.review, window.review.view, Qt.MouseButton.LeftButton
    click(window.to_review)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "study"))
    click(page.browse)
    until(lambda: view.replay)

    def at(x, y):
        return view.stimulus_to_widget().map(QPointF(x, y)).toPoint()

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
    until(lambda: read_areas(tmp_path / "study/areas.csv")[0].name == "<b>Logo")
    click(page.editor.tools["polygon"])
    for corner in ((600, 100), (900, 100), (900, 112), (600, 100)):
        qtbot.mouseClick(view, left, pos=at(*corner))
    logo, sliver = read_areas(tmp_path / "study/areas.csv")
    assert logo.corners_px.ravel() == pytest.approx([100, 100, 300, 300], abs=2) and len(sliver.corners_px) == 3
    assert "narrower than twice the accuracy" in page.note.text()
    table = page.area_table.model()
    assert [table.index(row, 2).data() for row in range(4)] == ["1000", "0", "0", "0"]

    page.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert not is_hot(200, 200) and is_hot(700, 200)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "report"), ""))
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    click(page.report)
    until(lambda: opened)
    assert "&lt;b&gt;Logo" in (tmp_path / "report.html").read_text()
    page.export.menu().actions()[0].trigger()
    until(lambda: len(opened) == 2)
    assert "Bo,page.png,<b>Logo" in next(tmp_path.glob("study/* tables/area_results.csv")).read_text()
