"""Changing areas and stretches with the mouse, and undoing that."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog

from app.analysis.areas_file import read_areas
from app.storage.recording import read_info
from app.storage.run_info import PlannedTrial, RunInfo
from app.storage.stretches import read_stretches
from app.study.stimulus import Stimulus
from app.ui.review.dialogs import CopyDialog
from tests.app.ui.review.using import ANNS_POINT, BOS_POINT, cells_of, colour_at, is_hot, listed_areas


def corners(study, row=0):
    return pytest.approx(read_areas(study / "areas.csv")[row].shapes_px[0].ravel().tolist(), abs=3)


def test_an_area_is_moved_and_resized_and_each_step_is_undone_and_redone(page, study, draw_rectangle, drag, click):
    draw_rectangle((100, 100), (300, 300), "Logo")
    drag((200, 200), (700, 250))
    assert corners(study) == [600, 150, 800, 350]
    drag((800, 150), (900, 50))
    assert corners(study) == [600, 50, 900, 350]

    for expected in ([600, 150, 800, 350], [100, 100, 300, 300]):
        click(page.editing.undo)
        assert corners(study) == expected
    click(page.editing.undo)
    assert listed_areas(page) == ["Area 1"]
    click(page.editing.undo)
    assert read_areas(study / "areas.csv") == listed_areas(page) == []

    for _ in range(3):
        click(page.editing.redo)
    assert [row["Dwell, ms"] for row in cells_of(page, page.by_person)] == ["0", "1000"]


def test_one_corner_of_a_polygon_moves_alone_but_not_so_that_edges_cross(page, study, draw_polygon, drag):
    draw_polygon((100, 100), (300, 100), (300, 300), (100, 300), (100, 100))
    drag((300, 300), (400, 350))
    assert corners(study) == [100, 100, 300, 100, 400, 350, 100, 300]
    drag((100, 100), (500, 200))
    assert "edges that cross" in page.note.text()
    assert corners(study) == [100, 100, 300, 100, 400, 350, 100, 300]


def test_a_click_chooses_the_smallest_area_and_keys_move_and_delete_it(page, study, draw_rectangle, drag, qtbot):
    draw_rectangle((200, 200), (300, 300), "Inner")
    draw_rectangle((100, 100), (500, 500), "Outer")
    drag((250, 250), (250, 250))
    qtbot.keyClick(page.picture.view, Qt.Key.Key_Right)
    assert corners(study) == [206, 200, 306, 300]
    assert listed_areas(page) == ["Inner", "Outer"]
    qtbot.keyClick(page.picture.view, Qt.Key.Key_Delete)
    assert listed_areas(page) == ["Outer"]


def test_grouped_areas_are_measured_together_too(page, draw_rectangle, click, monkeypatch):
    draw_rectangle((100, 100), (300, 300), "Ann's")
    draw_rectangle((600, 100), (800, 300), "Bo's")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Both", True))
    page.editing.areas.names.selectAll()
    click(page.editing.areas.group)
    looked = {row["Area"]: row["Looked, %"].split()[0] for row in cells_of(page, page.means)}
    assert looked == {"Ann's": "50", "Bo's": "50", "Both": "100"}


def test_areas_are_copied_to_scale_and_one_undo_takes_all_copies_back(
    page, study, record, reopen, draw_rectangle, click, monkeypatch
):
    record(study / "Cy", "Cy", shown={0: ("twice.png", 1920, 1080, "b.png"), 500: ("wide.png", 1920, 540, "c.png")})
    reopen()
    draw_rectangle((100, 100), (300, 300), "Logo")
    monkeypatch.setattr(CopyDialog, "exec", lambda _: QDialog.DialogCode.Accepted)
    for told in ("Copies made: 2.", "Copies made: 0. Already there by name, and kept: 2."):
        click(page.editing.areas.copy)
        assert page.note.text() == told
    assert (corners(study, 1), corners(study, 2)) == ([200, 200, 600, 600], [200, 100, 600, 300])
    click(page.editing.undo)
    assert [area.stimulus for area in read_areas(study / "areas.csv")] == ["page.png"]


@pytest.fixture
def record_footage(start_recording, demo_profile, write_video, tmp_path):
    """Records one trial of 2 s with a video that grows lighter: a stimulus, or the person's own screen."""

    def run(name, kind, point_px):
        folder = tmp_path / "filmed" / name
        frames = [np.full((180, 320, 3), 10 * number + 20 * (name == "Bo"), np.uint8) for number in range(20)]
        path = write_video(folder / ("stimuli/clip.mp4" if kind == "video" else "screen-1.mp4"), frames)
        recorder = start_recording([2 * np.array(point_px)] * 125, name, folder=folder)
        onset = Stimulus(kind, 960, 540, "a.png").onset(5500, demo_profile.screen)._replace(trial=1)
        recorder.log(onset if kind == "video" else onset._replace(event="trial", file=""))
        recorder.finish()
        info = read_info(folder)
        video = {"name": path.name, "size_bytes": path.stat().st_size} if kind == "video" else None
        info.run = RunInfo(seed=0, rotation=0, trials=[PlannedTrial(number=1, id="a", kind=kind, video=video)])
        info.save(folder)
        return folder.parent

    return run


def test_on_a_video_an_area_moves_between_its_key_frames(page, record_footage, reopen, draw_rectangle, drag, click):
    study = record_footage("Ann", "video", (500, 200))
    reopen(study)
    slider = page.picture.player.slider
    slider.setValue(0)
    draw_rectangle((100, 100), (300, 300), "Ball")
    slider.setValue(1500)
    assert colour_at(page, (900, 500)).red() == pytest.approx(150, abs=4)
    drag((200, 200), (800, 200))
    (ball,) = read_areas(study / "areas.csv")
    assert ball.at(750).shapes_px[0].ravel() == pytest.approx([400, 100, 600, 300], abs=3)
    assert page.editing.areas.key_frame.isChecked()

    click(page.editing.areas.earlier_key)
    assert slider.value() == 0
    assert float(cells_of(page, page.by_person)[0]["Dwell, ms"]) == pytest.approx(500, abs=25)
    click(page.editing.areas.key_frame)
    assert corners(study) == [700, 100, 900, 300]


def test_desktops_play_in_turn_and_stretches_of_one_name_pool(page, record_footage, reopen, click):
    record_footage("Ann", "desktop", ANNS_POINT)
    study = record_footage("Bo", "desktop", BOS_POINT)
    reopen(study)
    stretches = page.editing.stretches
    slider = page.picture.player.slider
    page.side_tabs.setCurrentWidget(stretches)
    for screen, name, start_ms, grey in ((0, "Pay", 200, 20), (1, "PAY", 1000, 120)):
        page.screens.setCurrentIndex(screen)
        slider.setValue(start_ms)
        assert colour_at(page, (900, 500)).red() == pytest.approx(grey, abs=4)
        assert [is_hot(page, ANNS_POINT), is_hot(page, BOS_POINT)] == [screen == 0, screen == 1]
        stretches.name.setEditText(name)
        click(stretches.mark)
        slider.setValue(start_ms + 600)
        click(stretches.mark)
    assert read_stretches(study / "Bo/stretches.csv") == (("Pay", 1500, 2100),)

    page.stimuli.setCurrentText("Pay")
    on_screen = 2 * np.array([ANNS_POINT, BOS_POINT])
    assert [is_hot(page, point_px) for point_px in on_screen] == [True, True]
    assert colour_at(page, (900, 500)).red() == pytest.approx(50, abs=4)
    click(page.editing.undo)
    assert [is_hot(page, point_px) for point_px in on_screen] == [True, False]
