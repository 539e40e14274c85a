import errno
import json
import re
import socket
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from app.live.state import Mode
from app.routines import checks
from app.sources.demo import DemoCamera
from app.sources.names import DEMO
from app.storage import paths
from app.storage.recording import read_recording
from app.study.screen_parts import CROSS_PLACE
from calibration.profile_file import load_profile, save_profile
from models.errors import UserError
from tests.systems import SYSTEM


class Browser(QObject):
    opened = None

    @Slot(QUrl)
    def open(self, url):
        self.opened = url.toLocalFile()


def test_from_launch_to_a_heatmap_that_peaks_where_the_person_looked(launch, qtbot, click, until, home):
    window = launch()
    until(lambda: "No camera was found" in window.setup.advice.text())
    click(window.setup.demo)
    until(lambda: "tracked well" in window.setup.advice.text())
    assert window.status.badge.isVisible() and "this computer" in window.status.device.text()

    qtbot.keyClick(window, Qt.Key.Key_Return)
    until(window.surfaces.stage.isVisible)
    assert window.surfaces.stage.geometry() == window.screen().geometry()
    until(lambda: window.page is window.result)
    assert window.result.title.text() == "Good calibration"
    qtbot.keyClicks(window.result.name, "Sam")
    qtbot.keyClick(window.result.name, Qt.Key.Key_Return)

    click(window.recorder.try_out)
    until(lambda: window.surfaces.stage.gaze)
    qtbot.keyClick(window.surfaces.stage, Qt.Key.Key_Escape)
    assert not window.surfaces.stage.isVisible() and [path.stem for path in paths.saved_profiles(True)] == ["Sam"]

    click(window.recorder.record)
    until(lambda: window.state.recording and window.recorder.plots.dwell_ms.any())
    assert not window.surfaces.overlay.isVisible()
    until(lambda: window.page is window.saved)
    until(lambda: "Hz" in window.statusBar().currentMessage())

    folder = window.saved.folder
    person = DemoCamera()
    assert folder.parent == paths.recordings_folder() and folder.is_relative_to(home)
    assert json.loads((folder / "recording.json").read_text())["simulated"]
    assert "Seaside.png" in window.saved.about_picture.text() and (folder / "heatmap_overlay.png").exists()
    cells = pd.read_csv(folder / "heatmap.csv")
    peaks = []
    looked_at = np.unique(person.gazes_px[person.scanpath], axis=0)
    for _ in [*looked_at, CROSS_PLACE]:
        centres_px = cells[["x_px", "y_px"]].to_numpy()
        peaks.append(centres_px[cells.density.argmax()])
        cells = cells[np.linalg.norm(centres_px - peaks[-1], axis=1) > 150]
    two_degrees_px = 66
    assert np.linalg.norm(looked_at[:, None] - peaks, axis=2).min(axis=1).max() < two_degrees_px

    QDesktopServices.setUrlHandler("file", browser := Browser(), "open")
    click(window.saved.open)
    QDesktopServices.unsetUrlHandler("file")
    assert Path(browser.opened) == folder


def test_escape_cancels_a_calibration_and_keeps_the_old_profile(ready, saved_profile, qtbot, click, until):
    before = saved_profile.read_bytes()
    click(ready.tabs.setup)
    assert ready.setup.profiles.currentText() == "<b>Ann</b> / 1"
    click(ready.setup.calibrate)
    until(lambda: ready.surfaces.stage.target.place)
    qtbot.keyClick(ready.surfaces.stage, Qt.Key.Key_Escape)
    assert not ready.surfaces.stage.isVisible()
    until(lambda: ready.state.mode is Mode.IDLE)
    assert ready.page is ready.setup and ready.state.candidate is None
    assert saved_profile.read_bytes() == before
    click(ready.setup.use_profile)
    until(lambda: ready.page is ready.recorder)


@pytest.mark.parametrize("ending", ["button", "key", "closed"])
def test_a_recording_is_saved_however_it_ends(ready, qtbot, click, until, home, ending):
    ready.recorder.dot.setChecked(True)
    click(ready.recorder.record)
    until(lambda: ready.surfaces.overlay.isVisible() and ready.recorder.plots.dwell_ms.any())
    if ending == "button":
        click(ready.recorder.stop)
    elif ending == "key":
        qtbot.keyClick(ready.recorder, Qt.Key.Key_Escape)
    else:
        ready.close()
    until(lambda: ending == "closed" or ready.page is ready.saved)
    assert not ready.surfaces.overlay.isVisible()
    assert json.loads(next(home.rglob("recording.json")).read_text())["frames"] > 0
    assert next(home.rglob("heatmap.png")).stat().st_size


def test_a_profile_for_another_screen_is_refused(launch, click, until, saved_profile):
    profile = load_profile(saved_profile)
    wider = profile.screen.model_copy(update={"width_px": 2560})
    save_profile(replace(profile, screen=wider), saved_profile)
    window = launch(DEMO)
    click(window.setup.use_profile)
    until(window.problem.isVisible)
    assert "another screen" in window.problem.text() and window.page is window.setup


def test_the_window_opens_without_the_slow_libraries(command):
    script = (
        "import sys, app.cli.main, app.ui.launch, app.ui.shell; from PySide6.QtWidgets import QApplication; "
        "application = QApplication([]); shell = app.ui.shell.Shell(); "
        "print({'cv2', 'scipy', 'mediapipe', 'pyqtgraph'} & set(sys.modules))"
    )
    assert command("-c", script, program="python").stdout == "set()\n"


def test_an_unplugged_camera_leaves_a_gap_and_the_recording_goes_on(ready, click, until, clock, monkeypatch):
    def unplugged(_):
        clock.seconds += 3
        raise UserError("It is not connected.")

    click(ready.recorder.record)
    until(lambda: ready.state.recording and ready.recorder.plots.dwell_ms.any())
    with monkeypatch.context() as away:
        away.setattr(DemoCamera, "read", unplugged)
        away.setattr(DemoCamera, "reopen", unplugged)
        until(lambda: ready.problem.isVisible() and "stopped sending" in ready.problem.text())
    until(lambda: not ready.problem.isVisible())
    click(ready.recorder.mark)
    click(ready.recorder.stop)
    until(lambda: ready.page is ready.saved)
    recording = read_recording(ready.saved.folder)
    times_ms = {event.event: event.time_ms for event in recording.events}
    assert times_ms["marker"] >= times_ms["gap_end"] > times_ms["gap_start"] + 2000
    assert not ((recording.times_ms > times_ms["gap_start"]) & (recording.times_ms < times_ms["gap_end"])).any()


def test_a_monitor_that_goes_ends_the_recording_and_the_profile(ready, click, until):
    click(ready.recorder.record)
    until(lambda: ready.state.recording and ready.recorder.plots.dwell_ms.any())
    ready.setup.monitors.changed.emit(None)
    until(lambda: ready.page is ready.saved and "monitor" in ready.problem.text())
    assert read_recording(ready.saved.folder).info.frames and not ready.study.again.isEnabled()


def test_an_open_gaze_client_is_served_and_has_the_window_show_its_targets(ready, until, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setattr("app.ui.widgets.stream_menu.OPEN_GAZE_PORT", port := free.getsockname()[1])
        ready.streams.open_gaze.trigger()
        until(lambda: "cannot use port" in ready.problem.text() and not ready.streams.open_gaze.isChecked())
    ready.streams.open_gaze.trigger()
    ready.streams.lsl.trigger()
    if SYSTEM == "Windows":
        until(lambda: "no way to keep LSL" in ready.problem.text() and ready.streams.text() == "Open Gaze on")
    else:
        until(lambda: ready.streams.text() == "LSL and Open Gaze on")
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(b'<SET ID="CALIBRATE_SHOW" STATE="1" />\r\n<SET ID="CALIBRATE_START" STATE="1" />\r\n')
        until(lambda: ready.surfaces.stage.isVisible() and ready.surfaces.stage.target.place)
        monkeypatch.setattr(ready, "activateWindow", lambda: pytest.fail("The window came over the client's own."))
        client.sendall(b'<SET ID="CALIBRATE_START" STATE="0" />\r\n')
        until(lambda: not ready.surfaces.stage.isVisible())


def test_a_disk_error_while_a_look_is_logged_leaves_the_window_ready_to_record(ready, click, until, monkeypatch):
    def disk_is_full(recording, *arguments):
        raise OSError(errno.ENOSPC, "No space left on device", "known_looks.csv")

    click(ready.recorder.record)
    until(lambda: ready.state.recording and ready.recorder.plots.dwell_ms.any())
    monkeypatch.setattr("app.storage.recorder.Recorder.learn", disk_is_full)
    click(ready.recorder.checks["Correct drift"])
    until(lambda: "no space left" in ready.problem.text())
    assert ready.page is ready.saved and not ready.surfaces.stage.isVisible()
    click(ready.saved.again)
    assert ready.recorder.title.text() == "Ready to record" and ready.recorder.record.isVisible()


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"camera": "3", "is_required": True}, "No camera"), ({"model": Path("missing.onnx")}, "missing.onnx")],
    ids=["camera", "model"],
)
def test_a_window_that_cannot_start_closes_with_the_reason(launch, until, options, cause):
    window = launch(**options)
    until(lambda: not window.isVisible())
    assert cause in window.fatal_problem


def test_a_new_check_gets_a_button_and_its_result_is_shown(example, launch, click, until, saved_profile, monkeypatch):
    monkeypatch.setattr(checks, "CHECKS", [*checks.CHECKS, example("app/routines/corners.py").CORNER_CHECK])
    window = launch(DEMO)
    click(window.setup.use_profile)
    until(lambda: window.page is window.recorder)
    results = []
    monkeypatch.setattr(window.recorder, "show_check", results.append)
    click(window.recorder.checks["Check corners"])
    until(lambda: results)
    assert re.match(r"Accuracy now: [01]\.\d°", results[0])
