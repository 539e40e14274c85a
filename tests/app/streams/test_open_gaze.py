import socket
import threading
import time
import tracemalloc
from contextlib import closing, contextmanager, suppress

import numpy as np
import pytest
from lxml import etree
from pygaze._eyetracker.opengaze import OpenGazeTracker

from app.live import events
from app.sources.clock import now_ms
from app.storage.recording import read_recording
from app.streams import open_gaze
from app.streams.hub import Streams
from app.study.plan import Plan
from app.tracking.sample import GazeSample

POINT = np.array([480.0, 810.0])


@pytest.fixture
def streams(screen):
    with closing(Streams()) as streams:
        streams.switch_open_gaze(0, screen)
        yield streams


@contextmanager
def repeating(action):
    stop = threading.Event()

    def run():
        while not stop.wait(0.02):
            action()

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def connect(streams, *switches):
    client = socket.create_connection(("127.0.0.1", streams.open_gaze.port), timeout=30)
    client.sendall("".join(f'<SET ID="ENABLE_SEND_{name}" STATE="1" />\r\n' for name in switches).encode())
    lines = client.makefile("rb")
    assert all(lines.readline().startswith(b"<ACK") for _ in switches)
    return client, lines


def test_pygaze_calibrates_gets_gaze_and_leaves_markers(seat, desk, streams, screen, tmp_path):
    sitting, marker, orders = seat(desk, streams), 'trial <1> & "é"', []

    def step():
        while orders:
            orders.pop()()
        sitting.session.step(sitting.camera.read())

    with repeating(step), closing(OpenGazeTracker(port=streams.open_gaze.port, logfile=tmp_path / "log.tsv")) as pygaze:
        pygaze.start_recording()
        assert pygaze.get_screen_size() == ["0", "0", "1920", "1080"] and pygaze.calibrate_clear()
        targets = [(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9)]
        assert all(pygaze.calibrate_addpoint(*target) for target in targets) and pygaze.calibrate_start(True)
        assert pygaze.wait_for_calibration_point_start(60)[1] in targets
        while not (result := pygaze.get_calibration_result()):
            time.sleep(0.05)
        assert [(point["CALX"], point["CALY"]) for point in result] == targets
        assert np.abs(np.subtract([(point["LX"], point["LY"]) for point in result], targets)).mean() < 0.05
        orders.append(lambda: sitting.session.record(Plan(tmp_path / "out"), screen))
        while orders or np.abs(np.subtract(pygaze.sample(), 0.3)).max() > 0.05:
            time.sleep(0.05)
        pygaze.log(marker)
        count = int(pygaze._incoming["REC"]["NO_ID"]["CNT"])
        while int(pygaze._incoming["REC"]["NO_ID"]["CNT"]) < count + 3:
            time.sleep(0.05)
        assert pygaze.pupil_size() is None
    sitting.session.close()
    assert marker in (tmp_path / "log.tsv").read_text()
    saved = next(event for event in sitting.heard if isinstance(event, events.RecordingSaved))
    assert [event.label for event in read_recording(saved.folder).events] == [marker]


def test_a_calibration_with_nobody_there_still_answers(seat, desk, streams):
    sitting, (client, lines) = seat(desk, streams), connect(streams)
    with client, lines:
        client.sendall(b'<SET ID="CALIBRATE_START" STATE="1" />\r\n')
        assert lines.readline().startswith(b"<ACK")
        with pytest.raises(Exception, match="No face"):
            sitting.wait_for(events.ProfileChosen, lambda frame: frame._replace(image=frame.image * 0))
        result = next(etree.fromstring(line) for line in lines if b'"CALIB_RESULT"' in line)
    assert [result.get(f"LV{number}") for number in range(1, 10)] == ["0"] * 9


def test_records_hold_only_what_was_asked_for_and_mark_lost_gaze(streams):
    client, lines = connect(streams, "POG_BEST", "DATA")
    with client, lines:
        for sample in (GazeSample(0, 0, "tracked", POINT, POINT), GazeSample(33, 1, "blink")):
            streams.publish(sample, (640, 480), None)
        assert lines.readline() == b'<REC BPOGX="0.25000" BPOGY="0.75000" BPOGV="1" />\r\n'
        assert b'BPOGV="0"' in lines.readline()


def test_a_client_that_never_reads_is_dropped_and_the_others_miss_nothing(streams, monkeypatch):
    monkeypatch.setattr(open_gaze, "MAX_UNREAD_BYTES", 10_000)
    groups = (
        "POG_FIX",
        "POG_LEFT",
        "POG_RIGHT",
        "POG_BEST",
        "EYE_LEFT",
        "EYE_RIGHT",
        "PUPIL_LEFT",
        "PUPIL_RIGHT",
        "DATA",
    )
    (deaf, deaf_lines), (good, lines) = connect(streams, *groups), connect(streams, "COUNTER", "DATA")
    with deaf, deaf_lines, good, lines:
        for count in range(1, 100_000):
            streams.publish(GazeSample(now_ms(), count, "tracked", POINT, POINT), (640, 480), None)
            assert lines.readline() == b'<REC CNT="%d" />\r\n' % count
            if len(streams.open_gaze._clients) == 1:
                return
    raise AssertionError("The deaf client was kept")


@pytest.mark.parametrize(
    "babble",
    [
        b'<SET ID="USER_DATA" VALUE="x" />\r\n' * 2000,
        b"<" * 70_000,
        bytes(range(256)) * 250,
        b"POST / HTTP/1.1\r\n" * 4000,
    ],
    ids=["markers", "endless line", "bytes", "web page"],
)
def test_a_babbling_client_neither_grows_memory_nor_stops_the_others(streams, babble):
    (noisy, noise), (good, lines) = connect(streams), connect(streams, "COUNTER", "DATA")
    tracemalloc.start()
    with noisy, noise, good, lines:
        noisy.setblocking(False)
        for count in range(1, 300):
            with suppress(OSError):
                noisy.send(babble)
            streams.publish(GazeSample(now_ms(), count, "blink"), (640, 480), None)
            assert lines.readline() == b'<REC CNT="%d" />\r\n' % count
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 3_000_000
