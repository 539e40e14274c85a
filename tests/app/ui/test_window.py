import json

import numpy as np
import pytest
from PySide6.QtCore import QObject, QSettings, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from app import offline, places
from app.sources.demo import DemoCamera
from app.ui.window import Window
from calibration.layout import CALIBRATION_TARGETS
from calibration.profile import Profile
from models.errors import UserError

PATIENCE_MS = 90_000


@pytest.fixture
def launch(qtbot, qapp, home, monkeypatch):
    assert qapp.platformName() == "xcb", "These tests need a real window, under Xvfb."
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    monkeypatch.setattr("app.sources.webcam.list_cameras", dict)
    windows = []

    def open_window(camera):
        windows.append(window := Window(camera))
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        return window

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def click(qtbot, until):
    def press(button):
        until(lambda: button.isVisible() and button.isEnabled())
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture(scope="module")
def demo_profile(screen):
    camera, frames, targets_px = DemoCamera(paced=False), [], {}
    for target in CALIBRATION_TARGETS:
        camera.show(target)
        frames += [camera.read() for _ in range(14)]
        targets_px |= {frame.number: target * screen.size_px for frame in frames[-4:]}
    return offline.calibrate(frames, targets_px, screen)


@pytest.fixture
def saved_profile(demo_profile):
    path = places.profile_path("<b>Ann</b> / 1", simulated=True)
    demo_profile.save(path)
    return path


@pytest.fixture
def ready(launch, click, until, saved_profile):
    window = launch("demo")
    click(window.setup.use_profile)
    until(lambda: window.page is window.recorder)
    return window


class Browser(QObject):
    opened = None

    @Slot(QUrl)
    def open(self, url):
        self.opened = url.toLocalFile()


def test_from_launch_to_a_heatmap_that_peaks_where_the_person_looked(launch, qtbot, click, until, home):
    window = launch("first")
    until(lambda: "No camera was found" in window.setup.advice.text())
    click(window.setup.demo)
    until(lambda: "tracked well" in window.setup.advice.text())
    assert window.badge.isVisible() and window.device.text().startswith("Network on the")

    qtbot.keyClick(window, Qt.Key.Key_Return)
    assert window.stage.isVisible() and window.stage.geometry() == window.screen().geometry()
    until(lambda: window.page is window.result)
    assert window.result.title.text() == "Good calibration"
    qtbot.keyClicks(window.result.name, "Sam")
    qtbot.keyClick(window.result.name, Qt.Key.Key_Return)

    click(window.recorder.try_out)
    until(lambda: window.stage.gaze)
    qtbot.keyClick(window.stage, Qt.Key.Key_Escape)
    assert not window.stage.isVisible() and [path.stem for path in places.saved_profiles(True)] == ["Sam"]

    window.recorder.seconds.setValue(7)
    click(window.recorder.record)
    until(lambda: window.recorder.recording and window.recorder.plots.dwell_ms.any())
    assert not window.overlay.isVisible()
    until(lambda: window.page is window.saved)
    assert "Hz" in window.statusBar().currentMessage()

    folder, person = window.saved.folder, DemoCamera()
    assert folder.parent == home / "Documents/Gaze Tracker"
    assert json.loads((folder / "recording.json").read_text())["simulated"]
    cells, peaks = np.loadtxt(folder / "heatmap.csv", delimiter=",", skiprows=1), []
    looked_at = np.unique(person.gazes_px[person.scanpath], axis=0)
    for _ in looked_at:
        peaks.append(cells[cells[:, 3].argmax(), :2])
        cells = cells[np.linalg.norm(cells[:, :2] - peaks[-1], axis=1) > 150]
    two_degrees_px = 66
    assert np.linalg.norm(looked_at[:, None] - peaks, axis=2).min(axis=1).max() < two_degrees_px

    QDesktopServices.setUrlHandler("file", browser := Browser(), "open")
    click(window.saved.open)
    QDesktopServices.unsetUrlHandler("file")
    assert browser.opened == str(folder)


def test_escape_cancels_a_calibration_and_keeps_the_old_profile(ready, saved_profile, qtbot, click, until):
    before = saved_profile.read_bytes()
    click(ready.recorder.back)
    assert ready.setup.profiles.currentText() == "<b>Ann</b> / 1"
    click(ready.setup.calibrate)
    until(lambda: ready.stage.target)
    qtbot.keyClick(ready.stage, Qt.Key.Key_Escape)
    assert not ready.stage.isVisible() and ready.page is ready.setup
    assert saved_profile.read_bytes() == before
    click(ready.setup.use_profile)
    until(lambda: ready.page is ready.recorder)


@pytest.mark.parametrize("ending", ["button", "key", "closed", "unplugged"])
def test_a_recording_is_saved_however_it_ends(ready, qtbot, click, until, home, monkeypatch, ending):
    def unplugged(_):
        raise UserError("The camera stopped sending frames.")

    ready.recorder.dot.setChecked(True)
    click(ready.recorder.record)
    until(lambda: ready.overlay.isVisible() and ready.recorder.plots.dwell_ms.any())
    if ending == "button":
        click(ready.recorder.stop)
    elif ending == "key":
        qtbot.keyClick(ready.recorder, Qt.Key.Key_Escape)
    elif ending == "closed":
        ready.close()
    else:
        monkeypatch.setattr(DemoCamera, "read", unplugged)
    until(lambda: ready.page is ready.saved)
    assert not ready.overlay.isVisible()
    until(lambda: ending != "unplugged" or "stopped sending" in ready.problem.text())
    assert json.loads(next(home.rglob("recording.json")).read_text())["frames"] > 0
    assert next(home.rglob("heatmap.png")).stat().st_size


def test_drift_is_corrected_before_and_during_a_recording(ready, click, until, home):
    ready.recorder.drift_first.setChecked(True)
    click(ready.recorder.record)
    assert ready.stage.isVisible() and not ready.recorder.recording
    until(lambda: ready.recorder.recording and not ready.stage.isVisible())
    click(ready.recorder.drift)
    until(lambda: not ready.stage.isVisible())
    click(ready.recorder.stop)
    until(lambda: ready.page is ready.saved)
    assert next(home.rglob("events.csv")).read_text().count("drift_correction") == 2


def test_a_profile_for_another_screen_is_refused(launch, click, until, saved_profile):
    profile = Profile.load(saved_profile)
    object.__setattr__(profile, "screen", profile.screen.model_copy(update={"width_px": 2560}))
    profile.save(saved_profile)
    window = launch("demo")
    click(window.setup.use_profile)
    until(window.problem.isVisible)
    assert "another screen" in window.problem.text() and window.page is window.setup


def test_a_corrected_screen_size_is_used_and_remembered(launch):
    chooser = launch("first").setup.monitors
    assert chooser.screen().size_source == "system"
    chooser.width.setValue(600)
    chooser.height.setValue(340)
    assert (chooser.screen().width_mm, chooser.screen().size_source) == (600, "user")
    assert launch("first").setup.monitors.screen() == chooser.screen()


def test_the_window_opens_without_the_slow_libraries(command):
    script = "import sys, app.cli, app.ui.launch; print({'cv2', 'scipy', 'mediapipe', 'pyqtgraph'} & set(sys.modules))"
    assert command("-c", script, program="python").stdout == "set()\n"
