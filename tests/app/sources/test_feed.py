import queue
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from app.sources import capture, feed
from app.sources.feed import Silence, only_frames, open_feed
from app.sources.frame import CameraInfo, Frame
from app.sources.kinds import open_footage
from app.sources.source import LiveSource
from models.errors import UserError

PATIENCE_S = 30


class ScriptedCamera(LiveSource):
    """Each read waits for the test to supply a frame, or an error to raise."""

    camera = CameraInfo("Scripted")

    def __init__(self, name=""):
        self.script = queue.SimpleQueue()
        self.reopened = threading.Event()
        self.closed = threading.Event()

    @classmethod
    def accepts(cls, name):
        return False

    @classmethod
    def list_devices(cls):
        return {}

    def read(self):
        step = self.script.get(timeout=PATIENCE_S)
        if isinstance(step, Exception):
            raise step
        return step

    def reopen(self):
        self.reopened.set()

    def close(self):
        self.closed.set()


@pytest.fixture
def clock(monkeypatch):
    """The cameras' clock, which moves only when the test sets it."""

    class Clock:
        ms = 0

    for module in (capture, feed):
        monkeypatch.setattr(module, "now_ms", lambda: Clock.ms)
    monkeypatch.setattr(feed, "POLL_S", 0.001)
    monkeypatch.setattr(capture, "RETRY_S", 0)
    monkeypatch.setattr(capture, "CLOSE_WAIT_S", 0.01)
    return Clock


@pytest.fixture
def camera(clock):
    scripted = ScriptedCamera()
    yield scripted
    scripted.script.put(frame_at(0))  # Its thread is still waiting for one.
    for thread in threading.enumerate():
        if thread.name == "capture":
            thread.join(PATIENCE_S)
    assert scripted.closed.is_set()


def frame_at(time_ms):
    return Frame(0, time_ms, np.zeros((2, 2, 3), np.uint8))


def test_a_camera_that_fails_is_reported_once_and_opened_again(camera, clock):
    told = []
    with closing(open_feed(camera, on_lost=told.append)) as items:
        assert next(items) == Silence(0, problem="")
        camera.script.put(UserError("It gave no frame."))
        assert camera.reopened.wait(PATIENCE_S)
        clock.ms = 2001
        problems = [next(items).problem for _ in range(3)]
        assert "“Scripted” stopped sending" in problems[0]
        assert told == problems[:1]

        camera.script.put(frame_at(2001))
        assert next(only_frames(items)).time_ms == 2001
        assert next(items).problem == ""


def test_a_camera_that_hangs_does_not_hold_up_closing(camera):
    items = open_feed(camera)
    next(items)
    closer = threading.Thread(target=items.close)
    closer.start()
    closer.join(PATIENCE_S / 3)
    assert not closer.is_alive()
    assert not camera.closed.is_set(), "The camera should still be stuck in its read"


def test_a_timed_feed_ends_though_the_camera_never_gives_a_frame(camera, clock):
    items = open_feed(camera, seconds=5)
    next(items)
    clock.ms = 4999
    assert next(items).problem
    clock.ms = 5000
    assert next(items).time_ms == 5000
    assert next(items, None) is None


def test_a_files_feed_is_flipped_back_and_ends_with_the_frame_at_its_time(tmp_path):
    for number in range(9):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.array([[number, 255]], np.uint8))
    frames = open_feed(open_footage(tmp_path), mirrored=True, seconds=0.09)
    assert [frame.image[0, :, 0].tolist() for frame in frames] == [[255, number] for number in range(4)]


def picture_at(number, seed):
    return Frame(number, 33 * number, np.random.default_rng(seed).integers(0, 256, (48, 64, 3), np.uint8))


@pytest.mark.parametrize("fault", [cv2.error("Bad JPEG"), RuntimeError("Driver"), OSError("I/O")])
def test_a_fault_in_a_read_costs_only_that_frame(camera, fault):
    with closing(open_feed(camera)) as items:
        camera.script.put(fault)
        camera.script.put(frame_at(1))
        assert next(only_frames(items)).time_ms == 1
        assert not camera.reopened.is_set()


def test_a_camera_that_keeps_faulting_is_opened_again_though_that_faults_too(camera, monkeypatch):
    tries = []

    def reopen():
        tries.append("reopen")
        if len(tries) == 1:
            raise cv2.error("No device")
        camera.script.put(frame_at(1))

    monkeypatch.setattr(camera, "reopen", reopen)
    with closing(open_feed(camera)) as items:
        for _ in range(capture.MAX_FAULTS_IN_A_ROW):
            camera.script.put(cv2.error("Bad JPEG"))
        assert next(only_frames(items)).time_ms == 1
        assert len(tries) == 2


def test_a_cameras_copies_are_no_frames_so_one_that_freezes_is_reported(camera, clock):
    with closing(open_feed(camera)) as items:
        camera.script.put(picture_at(0, seed=0))
        assert next(only_frames(items)).number == 0
        clock.ms = 2001
        for number in range(1, 60):
            camera.script.put(picture_at(number, seed=0))
        while not camera.script.empty():
            assert next(items).problem
        camera.script.put(picture_at(60, seed=1))
        resumed = next(only_frames(items))
        assert (resumed.number, resumed.time_ms) == (1, 33 * 60)


def test_a_file_in_real_time_hands_control_back_during_a_long_pause(clock):
    hour_ms = 3_600_000
    items = feed._in_real_time([frame_at(0), frame_at(hour_ms)])
    assert isinstance(next(items), Frame)
    assert next(items) == Silence(0, problem="")
    clock.ms = hour_ms
    assert next(items).time_ms == hour_ms
