"""A script records through the window, and its trials are reviewed there."""

import socket
from concurrent.futures import ThreadPoolExecutor

from app.storage.recording import read_recording
from examples.gaze_client import GazeClient


def test_a_script_records_into_the_study_pages_folder(ready, until, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setattr("app.ui.widgets.stream_menu.OPEN_GAZE_PORT", port)
    ready.streams.open_gaze.trigger()
    ready.study.current.open(tmp_path / "Faces")
    until(lambda: "Open Gaze" in ready.streams.text())

    def run_script():
        with GazeClient(port) as tracker:
            tracker.start_recording("Ann")
            tracker.begin_trial("face-1", "happy")
            tracker.stop_recording()

    with ThreadPoolExecutor(1) as pool:
        script = pool.submit(run_script)
        until(lambda: script.done() and (script.exception() or ready.page is ready.saved))
    script.result()
    assert ready.saved.folder.parent == tmp_path / "Faces"
    recording = read_recording(ready.saved.folder)
    assert (recording.info.participant, recording.events[0].label) == ("Ann", "face-1")
    assert recording.info.validation_after is None
