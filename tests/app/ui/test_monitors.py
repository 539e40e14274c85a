"""The X server's monitor is really moved and resized under the window."""

import subprocess
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QColor

from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo
from app.sources.names import DEMO
from app.storage import paths
from app.storage.recording import read_recording
from calibration.profile_file import save_profile
from tests.systems import needs_xvfb

NAME = "Desk"
WORK_AREA = "_NET_WORKAREA"


@pytest.fixture
def set_monitor(qapp, until):
    """Makes part of the X screen the only monitor."""

    def place(width, height, left, top):
        geometry = f"{width}/527x{height}/296+{left}+{top}"
        # Xvfb refuses to redefine a monitor. Qt handles no event between these two, and so sees one change.
        subprocess.run(["xrandr", "--delmonitor", NAME], capture_output=True)
        subprocess.run(["xrandr", "--setmonitor", NAME, geometry, "screen"], check=True, capture_output=True)
        # Qt tells of the change once a window manager has set the new work area, here above a panel.
        work_area = f"{left},{top},{width},{height - 20}"
        subprocess.run(["xprop", "-root", "-f", WORK_AREA, "32c", "-set", WORK_AREA, work_area], check=True)
        until(lambda: qapp.primaryScreen().geometry().getRect() == (left, top, width, height))

    place(1280, 720, 0, 0)
    yield place
    subprocess.run(["xrandr", "--delmonitor", NAME], check=True)
    subprocess.run(["xprop", "-root", "-remove", WORK_AREA], check=True)
    until(lambda: qapp.primaryScreen().size() == QSize(1920, 1080))


@pytest.fixture
def window(set_monitor, launch, click, until, demo_profile, monkeypatch):
    """The demo's person passes for a real one here, so that the monitor's own size counts."""
    open_demo = DemoCamera.__init__

    def open_as_real(camera, name):
        open_demo(camera, name)
        camera.camera = CameraInfo("Desk camera")

    monkeypatch.setattr(DemoCamera, "__init__", open_as_real)
    on_this_monitor = replace(demo_profile, screen=demo_profile.screen.model_copy(update={"name": NAME}))
    save_profile(on_this_monitor, paths.profile_path("Ann", simulated=False))
    window = launch(DEMO)
    click(window.setup.use_profile)
    until(lambda: window.page is window.recorder)
    yield window
    window.close()


@needs_xvfb
def test_images_follow_a_monitor_that_only_moves_and_keep_their_time(
    window, set_monitor, images, add_images, qapp, click, until, until_slide
):
    stage = window.surfaces.stage
    click(window.to_study)
    add_images(window, images)
    window.study.options.seconds.setValue(3)
    click(window.study.again)
    until_slide(window)

    set_monitor(1280, 720, 300, 200)
    assert stage.isVisible()
    until(lambda: stage.pos() == QPoint(300, 200))
    until(lambda: qapp.primaryScreen().grabWindow().toImage().pixelColor(1270, 360) == QColor("red"))

    until(lambda: window.page is window.saved)
    events = read_recording(window.saved.folder).events
    changes_ms = [event.time_ms for event in events if event.event in ("cross", "stimulus", "stimulus_end")]
    assert np.diff(changes_ms) == pytest.approx([1000, 3000] * 3, abs=200)


@needs_xvfb
def test_a_new_resolution_ends_the_recording_and_the_profile_follows(window, set_monitor, click, until):
    click(window.recorder.record)
    until(lambda: window.state.recording and window.recorder.plots.dwell_ms.any())
    set_monitor(1600, 900, 0, 0)
    until(lambda: window.page is window.saved)
    assert read_recording(window.saved.folder).info.screen.resolution == "1280×720"
    until(lambda: window.state.profile and window.state.profile.screen.resolution == "1600×900")


def test_a_corrected_screen_size_is_used_and_remembered(launch):
    chooser = launch().setup.monitors
    assert chooser.screen().size_source == "system"
    chooser.width.setValue(600)
    chooser.height.setValue(340)
    assert (chooser.screen().width_mm, chooser.screen().size_source) == (600, "user")
    assert launch().setup.monitors.screen() == chooser.screen()


@needs_xvfb
def test_a_profile_whose_size_was_rounded_up_is_still_this_monitors(window, demo_profile, click, until):
    rounded_up = demo_profile.screen.model_copy(update={"name": NAME, "width_px": 1281, "height_px": 721})
    named = replace(demo_profile, screen=demo_profile.screen.model_copy(update={"name": NAME}))
    save_profile(named.on_screen(rounded_up), paths.profile_path("Bo", simulated=False))
    window.setup.profile_chosen.emit(paths.profile_path("Bo", simulated=False))
    until(lambda: window.state.profile_name == "Bo")
    click(window.recorder.record)
    until(lambda: window.state.recording)
    assert window.state.profile.screen.resolution == "1280×720"


@needs_xvfb
def test_the_chosen_monitor_is_found_at_any_connector_and_is_not_forgotten_while_away(
    set_monitor, launch, qapp, until, monkeypatch
):
    @contextmanager
    def plugged_in(connector):
        subprocess.run(["xrandr", "--setmonitor", connector, "640/300x720/330+1280+0", "none"], check=True)
        try:
            until(lambda: len(qapp.screens()) == 2)
            yield
        finally:
            subprocess.run(["xrandr", "--delmonitor", connector], check=True)
            until(lambda: len(qapp.screens()) == 1)

    def monitor_at_start():
        window = launch()
        window.setup.monitors.screen()
        window.close()
        return window.setup.monitors.monitor.name()

    # Xvfb's monitors have no model or serial number, so their width stands in for those.
    monkeypatch.setattr("app.ui.widgets.monitors.identity", lambda monitor: str(monitor.size().width()))
    with plugged_in("HDMI"):
        assert monitor_at_start() == NAME
        choices = launch().setup.monitors.monitors
        choices.setCurrentIndex(1)
        choices.activated.emit(1)
        assert monitor_at_start() == "HDMI"
    assert monitor_at_start() == NAME
    with plugged_in("Dock"):
        assert monitor_at_start() == "Dock"
