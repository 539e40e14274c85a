import socket
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import numpy as np
import pytest
from lxml import etree
from pygaze._eyetracker.opengaze import OpenGazeTracker

from app.live import commands, events
from app.live.state import Mode
from app.sources.clock import now_ms
from app.storage.recording import read_recording
from app.streams.hub import Streams
from app.streams.open_gaze import server
from app.study.plan import Plan
from app.tracking.sample import GazeSample
from calibration.layout import CALIBRATION_TARGETS
from calibration.screen import describe_screen
from models.errors import UserError

POINT = np.array([480.0, 810.0])
PATIENCE_S = 30


class Connection:
    """A client that speaks the API's lines itself."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_S)
        self.lines = self.socket.makefile("rb")

    def switch_on(self, name):
        self.socket.sendall(f'<SET ID="{name}" STATE="1" />\r\n'.encode())
        assert self.lines.readline().startswith(b"<ACK")

    def valid_targets(self):
        """Waits for a calibration's result, and says of each of its nine targets whether it has gaze."""
        result = next(etree.fromstring(line) for line in self.lines if b'"CALIB_RESULT"' in line)
        return [result.get(f"LV{number}") == "1" for number in range(1, 10)]

    def close(self):
        self.lines.close()
        self.socket.close()


@pytest.fixture
def streams(screen):
    with closing(Streams()) as streams:
        streams.switch_open_gaze(0, screen)
        yield streams


@pytest.fixture
def connect(streams):
    """Connects a client that has asked for some groups of fields."""
    with ExitStack() as connections:

        def open_connection(*groups):
            client = connections.enter_context(closing(Connection(streams.open_gaze.port)))
            for group in groups:
                client.switch_on(f"ENABLE_SEND_{group}")
            return client

        yield open_connection


@pytest.fixture
def serving(sit_down, streams, profile_path, screen):
    """A sitting with a good profile, whose session answers the clients."""
    sitting = sit_down(streams=streams)
    sitting.handle(commands.LoadProfile(profile_path, screen))
    return sitting


def publish(streams, sample):
    streams.publish(sample, (640, 480), None)


def test_pygaze_calibrates_gets_gaze_and_leaves_markers(sit_down, streams, tmp_path):
    sitting = sit_down(streams=streams)
    targets = [(x, y) for x in (0.1, 0.5, 0.9) for y in (0.1, 0.5, 0.9)]
    marker = 'trial <1> & "é"'
    with closing(OpenGazeTracker(port=streams.open_gaze.port, logfile=tmp_path / "log.tsv")) as pygaze:
        pygaze.start_recording()
        assert pygaze.get_screen_size() == ["0", "0", "1920", "1080"]
        assert pygaze.calibrate_clear()
        assert all(pygaze.calibrate_addpoint(*target) for target in targets)
        assert pygaze.calibrate_start(True)
        with ThreadPoolExecutor(1) as pool:
            target_started = pool.submit(pygaze.wait_for_calibration_point_start, PATIENCE_S)
            sitting.run_until(target_started.done)
        assert target_started.result()[1] in targets

        result = sitting.run_until(pygaze.get_calibration_result)
        assert [(point["CALX"], point["CALY"]) for point in result] == targets
        assert np.abs(np.subtract([(point["LX"], point["LY"]) for point in result], targets)).mean() < 0.05

        folder = sitting.record(Plan(tmp_path / "out"))
        sitting.run_until(lambda: np.abs(pygaze.sample() - sitting.camera.idle).max() < 0.05)
        pygaze.log(marker)
        sitting.run_until(lambda: marker in (tmp_path / "log.tsv").read_text())
        assert pygaze.pupil_size() is None
    sitting.session.close()
    assert [event.label for event in read_recording(folder).events] == [marker]


def test_a_calibration_with_nobody_there_still_answers(serving, connect):
    client = connect()
    client.switch_on("CALIBRATE_START")
    with pytest.raises(UserError, match="No face"):
        serving.wait_for(events.ProfileChosen, lambda frame: frame._replace(image=frame.image * 0))
    assert not any(client.valid_targets())


@pytest.mark.parametrize("frames_before", [0, 30])
def test_a_client_that_disconnects_takes_its_calibration_with_it(serving, streams, connect, frames_before):
    profile = serving.state.profile
    onlooker = connect()
    client = connect()
    client.switch_on("CALIBRATE_START")
    [request] = streams.requests
    serving.run(frames_before)
    client.close()
    assert request.withdrawn.wait(PATIENCE_S)
    serving.run(1)
    assert serving.state.mode is Mode.IDLE
    assert not any(onlooker.valid_targets())
    serving.run(250)  # Longer than the calibration would have lasted.
    assert serving.state.profile is profile


@pytest.mark.parametrize("recording_comes", ["first", "second"])
def test_a_clients_calibration_never_runs_under_a_recording(serving, connect, tmp_path, recording_comes):
    profile = serving.state.profile
    client = connect()
    if recording_comes == "first":
        folder = serving.record(Plan(tmp_path, seconds=25))
    client.switch_on("CALIBRATE_START")
    serving.run(5)
    if recording_comes == "second":
        assert serving.state.mode is Mode.RUNNING_ROUTINE
        folder = serving.record(Plan(tmp_path, seconds=25))

    assert not any(client.valid_targets())
    assert serving.wait_for(events.RecordingSaved).summary.tracked > 0.95
    assert serving.state.profile is profile
    assert read_recording(folder).info.validation == profile.validation


def test_records_hold_only_what_was_asked_for_and_mark_lost_gaze(streams, connect):
    client = connect("POG_BEST", "DATA")
    publish(streams, GazeSample(0, 0, "tracked", POINT, POINT))
    publish(streams, GazeSample(33, 1, "blink"))
    assert client.lines.readline() == b'<REC BPOGX="0.25000" BPOGY="0.75000" BPOGV="1" />\r\n'
    assert client.lines.readline() == b'<REC BPOGX="0.25000" BPOGY="0.75000" BPOGV="0" />\r\n'


def test_ticks_are_seconds_of_the_capture_clock_at_the_frequency_given(streams, connect):
    """On Windows that clock is the performance counter, which PsychoPy's plugin subtracts the ticks from."""
    client = connect("TIME_TICK", "DATA")
    client.socket.sendall(b'<GET ID="TIME_TICK_FREQUENCY" />\r\n')
    frequency = int(etree.fromstring(client.lines.readline()).get("FREQ"))
    publish(streams, GazeSample(1_821_500.25, 0, "blink"))
    assert int(etree.fromstring(client.lines.readline()).get("TIME_TICK")) / frequency == pytest.approx(1821.50025)


def test_a_burst_of_markers_all_come_back_with_the_next_sample(streams, connect):
    client = connect("USER_DATA", "DATA")
    for number in range(1, 62):
        client.socket.sendall(b'<SET ID="USER_DATA" VALUE="%d" DUR="1" />\r\n' % number)
        assert client.lines.readline().startswith(b"<ACK")
    for frame in range(2):
        publish(streams, GazeSample(33 * frame, frame, "blink"))
    assert [int(etree.fromstring(client.lines.readline()).get("USER")) for _ in range(62)] == [*range(1, 62), 0]


@pytest.mark.parametrize(("delay_s", "hold_s"), [(0.5, 1), (0.8, 1.25)])
def test_a_client_that_keeps_its_own_time_is_calibrated_at_the_right_targets(serving, connect, delay_s, hold_s):
    client = connect()
    for name, value in (("CALIBRATE_DELAY", delay_s), ("CALIBRATE_TIMEOUT", hold_s)):
        client.socket.sendall(f'<SET ID="{name}" VALUE="{value}" />\r\n'.encode())
        client.lines.readline()
    client.switch_on("CALIBRATE_START")
    start_ms = serving.step().time_ms
    serving.camera.show_target = lambda target: None

    def move_on_and_see_if_done():
        turn = int((serving.result.frame.time_ms - start_ms) / 1000 / (delay_s + hold_s))
        serving.camera.idle = CALIBRATION_TARGETS[min(turn, 8)]
        return serving.state.mode is Mode.IDLE

    serving.run_until(move_on_and_see_if_done)
    assert all(client.valid_targets()) and serving.state.profile.validation.verdict == "good"


def test_records_number_and_time_each_fixation_and_blink(streams, connect):
    client = connect("POG_FIX", "BLINK", "DATA")
    points = [POINT] * 20 + [None] * 5 + [POINT + 400] * 20
    for frame, point in enumerate(points):
        publish(streams, GazeSample(1000 + 20 * frame, frame, "blink" if point is None else "tracked", point, point))
    records = [etree.fromstring(client.lines.readline()).attrib for _ in points]

    def fields(frame, *names):
        return [float(records[frame][name]) for name in names]

    assert fields(19, "FPOGID", "FPOGS", "FPOGD", "FPOGV") == [1, 0, 0.38, 1]
    assert fields(22, "FPOGID", "FPOGV", "BKID") == [1, 0, 1]
    assert fields(25, "BKID", "BKDUR") == [0, 0.1]
    assert fields(44, "FPOGID", "FPOGS", "FPOGD") == pytest.approx([2, 0.5, 0.38], abs=0.021)


def test_a_client_that_never_reads_is_dropped_and_the_others_miss_nothing(streams, connect, monkeypatch):
    monkeypatch.setattr(server, "MAX_UNREAD_BYTES", 10_000)
    connect("POG_LEFT", "POG_RIGHT", "POG_BEST", "EYE_LEFT", "EYE_RIGHT", "PUPIL_LEFT", "PUPIL_RIGHT", "DATA")
    good = connect("COUNTER", "DATA")
    for count in range(1, 100_000):
        publish(streams, GazeSample(20 * count, count, "tracked", POINT, POINT))
        assert good.lines.readline() == b'<REC CNT="%d" />\r\n' % count
        if len(streams.open_gaze._clients) == 1:
            return
    raise AssertionError("The deaf client was kept")


BABBLE = {
    "markers": b'<SET ID="USER_DATA" VALUE="x" />\r\n' * 2000,
    "endless line": b"<" * 70_000,
    "bytes": bytes(range(256)) * 250,
    "web page": b"POST / HTTP/1.1\r\n" * 4000,
}


@pytest.mark.parametrize("kind", BABBLE)
def test_a_babbling_client_neither_grows_memory_nor_stops_the_others(streams, connect, kind):
    noisy = connect()
    good = connect("COUNTER", "DATA")
    noisy.socket.setblocking(False)
    tracemalloc.start()
    try:
        for count in range(1, 300):
            with suppress(OSError):
                noisy.socket.send(BABBLE[kind])
            publish(streams, GazeSample(now_ms(), count, "blink"))
            assert good.lines.readline() == b'<REC CNT="%d" />\r\n' % count
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 3_000_000


def test_a_web_pages_request_cannot_carry_commands(streams, connect):
    page = connect()
    page.socket.sendall(b'POST / HTTP/1.1\r\n\r\n<SET ID="USER_DATA" VALUE="x" />\r\n')
    with suppress(ConnectionResetError):
        assert page.lines.readline() == b""
    assert not streams.requests


def test_a_client_sets_the_screen_only_while_it_is_a_guess(streams, connect, screen):
    def width_after_setting():
        client = connect()
        client.socket.sendall(b'<SET ID="SCREEN_SIZE" X="0" Y="0" WIDTH="2560.0" HEIGHT="1600.0" />\r\n')
        return etree.fromstring(client.lines.readline()).get("WIDTH")

    assert width_after_setting() == "1920"
    streams.open_gaze.facts.screen = describe_screen((1920, 1080))
    assert width_after_setting() == "2560"
