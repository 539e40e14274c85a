"""Ctrl+C, a request to terminate and a closed terminal each end a command cleanly, with its data saved."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import cv2
import pytest

from app.sources.demo import DemoCamera
from app.sources.names import DEMO
from app.storage.recording import SUMMARY_FILES, read_recording
from app.storage.unfinished import MARK_FILE
from calibration.profile_file import save_profile
from tests.systems import needs_unix_signals

pytestmark = [pytest.mark.slow, needs_unix_signals]

PATIENCE_S = 120
VIDEO_FRAMES = 600
TELLING_OF_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1", "GAZE_TRACKER_VERBOSE": "1"}
PROFILE = "--profile", "demo.gazeprofile"


@pytest.fixture(autouse=True)
def workplace(demo_profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_profile(demo_profile, tmp_path / "demo.gazeprofile")


@contextmanager
def started(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen([Path(sys.executable).with_name("gaze-tracker"), *arguments], **options) as running:
        try:
            yield running
        finally:
            running.kill()


def wait_for_rows(running):
    gaze = Path("out/gaze.csv")
    while not (gaze.exists() and gaze.stat().st_size > 500):
        with pytest.raises(subprocess.TimeoutExpired):
            running.wait(0.01)


def wait_for_models(running):
    assert any(line.split("|")[-1].strip() == "mediapipe" for line in running.stderr)


def assert_saved():
    recording = read_recording(Path("out"))
    assert 0 < recording.info.frames == len(recording.times_ms)
    assert all(Path("out", name).exists() for name in SUMMARY_FILES)
    return recording.info.frames


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    camera = DemoCamera(paced=False)
    jpegs = [cv2.imencode(".jpg", camera.read().image)[1].tobytes() for _ in range(10)]
    path = tmp_path_factory.mktemp("video") / "video.mjpeg"
    path.write_bytes(b"".join(jpegs) * (VIDEO_FRAMES // len(jpegs)))
    return path


def test_a_files_run_that_is_stopped_is_saved_and_may_be_repeated(command, video):
    line = "process", video, *PROFILE, "--out", "out"
    with started(*line) as running:
        wait_for_rows(running)
        running.send_signal(signal.SIGTERM)
        running.send_signal(signal.SIGINT)
        said, errors = running.communicate(timeout=PATIENCE_S)
    assert running.returncode in (128 + signal.SIGTERM, 128 + signal.SIGINT) and errors == ""
    assert "stopped before the end" in said and Path("out", MARK_FILE).exists()
    assert assert_saved() < VIDEO_FRAMES

    assert command(*line, "--seconds", "0").returncode == 0
    assert assert_saved() == 1 and not Path("out", MARK_FILE).exists()


def test_a_cameras_recording_is_saved_when_its_terminal_closes():
    emulator, terminal = os.openpty()
    with started("process", DEMO, *PROFILE, "--out", "out", stdout=terminal, stderr=terminal) as running:
        os.close(terminal)
        wait_for_rows(running)
        os.close(emulator)
        running.send_signal(signal.SIGHUP)
        assert running.wait(PATIENCE_S) == 0
    assert_saved()


def test_a_stream_ends_quietly():
    with started("stream", DEMO, *PROFILE, "--open-gaze", "0") as running:
        assert any("Open Gaze API" in line for line in running.stdout)
        running.send_signal(signal.SIGTERM)
        assert running.wait(PATIENCE_S) == 0 and running.stderr.read() == ""


def test_a_calibration_that_is_stopped_leaves_the_old_profile(video):
    before = Path("demo.gazeprofile").read_bytes()
    Path("targets.csv").write_text(
        "frame,x_px,y_px\n"
        + "".join(f"{n},{100 + 800 * (n % 3)},{100 + 400 * (n // 3 % 3)}\n" for n in range(VIDEO_FRAMES))
    )
    line = "calibrate", video, "--targets", "targets.csv", "--screen", "1920x1080", *PROFILE
    with started(*line, env=os.environ | TELLING_OF_IMPORTS) as running:
        wait_for_models(running)
        running.send_signal(signal.SIGTERM)
        assert "Traceback" not in running.stderr.read()
        assert running.wait(PATIENCE_S) == 128 + signal.SIGTERM
    assert Path("demo.gazeprofile").read_bytes() == before and not list(Path().glob(".*"))


def test_a_window_closes(qapp):
    """The test's own connection keeps the display from resetting as the program starts."""
    with started(env=os.environ | TELLING_OF_IMPORTS) as running:
        wait_for_models(running)
        running.send_signal(signal.SIGHUP)
        running.communicate(timeout=PATIENCE_S)
    assert running.returncode == 0
