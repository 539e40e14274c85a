"""What the window does while nobody is at the keys, and as it closes."""

import gc
import shutil
import subprocess
import threading
from contextlib import suppress

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from app.live.awake import screen_kept_awake
from app.sources.demo import DemoCamera
from app.storage.recording import read_recording
from tests.systems import needs

BUS_CONFIG = """<busconfig><listen>unix:dir={}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@pytest.fixture
def screen_saver(tmp_path_factory, monkeypatch):
    """A desktop's screen saver, on a bus of its own. Gives the list of the calls that it has had."""
    from jeepney import HeaderFields, MessageType, new_method_return  # Only Linux has it.
    from jeepney.bus_messages import message_bus
    from jeepney.io.blocking import open_dbus_connection

    config = tmp_path_factory.mktemp("bus") / "bus.conf"
    config.write_text(BUS_CONFIG.format(config.parent))
    calls = []

    def serve(connection):
        with suppress(ConnectionError), connection:
            while True:
                call = connection.receive()
                if call.header.message_type is MessageType.method_call:
                    calls.append(call.header.fields[HeaderFields.member])
                    connection.send(new_method_return(call, "u", (1,)))

    line = "dbus-daemon", f"--config-file={config}", "--print-address"
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        connection = open_dbus_connection()
        connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
        server = threading.Thread(target=serve, args=(connection,))
        server.start()
        yield calls
        bus.terminate()
        server.join()


@pytest.fixture
def threads_that_collect_garbage():
    names = set()

    def note(phase, info):
        names.add(threading.current_thread().name)

    gc.callbacks.append(note)
    yield names
    gc.callbacks.remove(note)


@needs("dbus-daemon")
def test_letting_the_screen_sleep_collects_no_garbage_off_the_windows_thread(
    screen_saver, threads_that_collect_garbage, until
):
    with screen_kept_awake():
        until(lambda: screen_saver == ["Inhibit"])
    until(lambda: "awake" not in [thread.name for thread in threading.enumerate()])
    assert screen_saver == ["Inhibit", "UnInhibit"]
    assert threads_that_collect_garbage <= {"MainThread"}


@needs("dbus-daemon")
def test_the_screen_stays_awake_for_as_long_as_a_recording_or_a_calibration(ready, screen_saver, click, until):
    click(ready.recorder.record)
    until(lambda: screen_saver == ["Inhibit"] and ready.recorder.plots.dwell_ms.any())
    click(ready.recorder.stop)
    until(lambda: screen_saver == ["Inhibit", "UnInhibit"])
    click(ready.saved.again)
    click(ready.tabs.setup)
    click(ready.setup.calibrate)
    until(lambda: len(screen_saver) == 3)
    ready.close()
    until(lambda: screen_saver == ["Inhibit", "UnInhibit"] * 2)


def test_the_saved_page_says_what_was_lost_and_a_failure_to_save_at_exit_is_told(
    ready, click, until, let_pass, room_for, monkeypatch, home
):
    def read_with_lens_covered(camera, read=DemoCamera.read):
        frame = read(camera)
        return frame._replace(image=0 * frame.image)

    click(ready.recorder.record)
    until(lambda: ready.recorder.plots.dwell_ms.any())
    with monkeypatch.context() as covered:
        covered.setattr(DemoCamera, "read", read_with_lens_covered)
        let_pass(0.3)
    click(ready.recorder.stop)
    until(ready.saved.losses.isVisible)
    assert "with no face found (no_face)" in ready.saved.losses.text()
    shutil.rmtree(ready.saved.folder)

    click(ready.saved.again)
    click(ready.recorder.record)
    until(lambda: ready.state.recording)
    let_pass(0.2)
    with room_for(50_000):
        ready.close()
    until(lambda: ready.closing_problems)
    told = []

    def read_and_dismiss():
        told.append(QApplication.activeModalWidget().informativeText())
        QApplication.activeModalWidget().accept()

    QTimer.singleShot(0, read_and_dismiss)
    ready.tell_closing_problems()
    folder = next(home.rglob("gaze.csv")).parent
    assert "heatmap" in told[0] and f"is kept in {folder}" in told[0]
    assert read_recording(folder).info.frames
