"""Checks and clicks, as the window's user meets them."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.live import commands
from app.live.engine import Engine
from app.live.state import Mode
from app.sources.names import DEMO
from app.storage import paths
from app.storage.recording import read_recording
from app.ui.screen.target import EASING
from calibration.learning.glide import share_of_way
from calibration.profile_file import load_profile, save_profile
from tests.systems import needs_xvfb, not_on


@pytest.fixture
def clicks(monkeypatch):
    """The places of the clicks that reach the engine."""
    places = []

    def send(engine, command, send=Engine.send):
        if isinstance(command, commands.Clicked):
            places.append(command.place)
        send(engine, command)

    monkeypatch.setattr(Engine, "send", send)
    return places


def test_the_dot_is_drawn_along_the_path_by_which_its_frames_are_labelled():
    shares = np.linspace(0, 1, 9)
    assert [EASING.valueForProgress(share) for share in shares] == pytest.approx(share_of_way(shares))


@not_on("Wayland", reason="Weston does not give the window the keyboard back after the full screen")
def test_a_check_is_offered_run_shown_saved_and_selected_again(
    ready, launch, saved_profile, demo_profile, qtbot, click, until
):
    until(lambda: "quick check" in ready.recorder.advice.text())
    ready.recorder.check_first.setChecked(True)
    click(ready.recorder.record)
    until(ready.surfaces.stage.isVisible)
    assert not ready.state.recording
    until(lambda: ready.state.recording and "Accuracy now" in ready.status.accuracy.text())
    until(lambda: "tracked well" in ready.recorder.advice.text() and ready.isActiveWindow())
    qtbot.keyClick(ready, Qt.Key.Key_D)
    until(lambda: "at the dot" in ready.recorder.check_result.text())
    click(ready.recorder.stop)
    until(lambda: ready.page is ready.saved)
    assert [look.time_ms > 0 for look in read_recording(ready.saved.folder).looks] == [False] * 5 + [True]
    ready.close()
    assert len(load_profile(saved_profile).looks) == 6

    save_profile(demo_profile, paths.profile_path("Newer", simulated=True))
    window = launch(DEMO)
    click(window.setup.use_profile)
    click(window.recorder.undo)
    until(lambda: not window.recorder.undo.isEnabled())
    assert not load_profile(saved_profile).looks


@needs_xvfb
def test_clicks_in_other_programs_are_heard_only_when_asked(clicks, ready, qtbot, until):
    from pynput.mouse import Button, Controller

    def click_at(point):
        mouse.position = point.x(), point.y()
        mouse.click(Button.left)

    mouse = Controller()
    outside = QPoint(1824, 1026)
    assert not ready.frameGeometry().contains(outside)
    inside = ready.recorder.title.mapToGlobal(QPoint(5, 5))
    click_at(outside)
    click_at(inside)
    until(lambda: clicks)
    assert clicks == [pytest.approx((inside.x() / 1920, inside.y() / 1080))]

    ready.recorder.other_clicks.setChecked(True)
    until(lambda: click_at(outside) or len(clicks) > 1)
    assert clicks[1] == pytest.approx((0.95, 0.95))


def test_the_live_heatmap_is_hidden_while_a_real_person_is_recorded(ready, click):
    page = ready.recorder
    assert page.live.isChecked()
    real_camera = replace(ready.state.camera, simulated_screen=None)
    for state in (replace(ready.state, camera=real_camera, mode=mode) for mode in (Mode.IDLE, Mode.RECORDING)):
        page.show_state(state)
        assert page.plots.isVisible() == (state.mode is Mode.IDLE)
    click(page.live)
    assert page.plots.isVisible()


@not_on("Wayland", reason="It tells no window where it is clicked on the monitor")
def test_a_participant_who_waits_at_the_study_page_teaches_no_saved_profile(clicks, ready, qtbot, click):
    qtbot.mouseClick(ready.windowHandle(), Qt.MouseButton.LeftButton, pos=QPoint(5, 200))
    assert len(clicks) == 1
    click(ready.to_study)
    qtbot.mouseClick(ready.windowHandle(), Qt.MouseButton.LeftButton, pos=QPoint(5, 200))
    assert len(clicks) == 1
