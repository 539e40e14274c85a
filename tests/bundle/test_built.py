"""Uses a built bundle as its users would. It runs on Linux, and gives a Windows bundle to Wine.

GAZE_TRACKER_BUNDLE="dist/Gaze Tracker" ./run test tests/bundle/test_built.py
"""

import csv
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import av
import openpyxl
import pylsl
import pytest
from PIL import Image

from app.export.formats import FORMATS
from app.streams.lsl import THIS_MACHINE_CONFIG

CHECKOUT = Path(__file__).parents[2]
FIXTURES = CHECKOUT / "tests" / "fixtures"
BUILT = Path(os.environ.get("GAZE_TRACKER_BUNDLE", "")).absolute()
IS_FOR_WINDOWS = (BUILT / "gaze-tracker.exe").exists()
WINE_CACHE = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
"""Read before each test is given an empty home."""
PATIENCE_S = 600
TOLERANCE_PX = 10 if IS_FOR_WINDOWS else 1
"""The source runs on Linux, and the libraries for Windows round differently."""

pytestmark = [
    pytest.mark.skipif("GAZE_TRACKER_BUNDLE" not in os.environ, reason="GAZE_TRACKER_BUNDLE names no bundle"),
    pytest.mark.slow,
    pytest.mark.timeout(2 * PATIENCE_S),
]
linux_only = pytest.mark.skipif(IS_FOR_WINDOWS, reason="the bundle is for Windows")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A copy outside the checkout, under a name that is awkward for libraries."""
    copy = shutil.copytree(BUILT, tmp_path_factory.mktemp("bundle") / "Zoë’s 眼 tracker", symlinks=True)
    yield copy
    shutil.rmtree(copy)


@pytest.fixture
def launcher(folder):
    """Gives the words that start the bundle where neither Python nor the checkout can be found."""

    def words(windowed=False, network=False):
        if IS_FOR_WINDOWS:
            wine = "env", f"XDG_CACHE_HOME={WINE_CACHE}", CHECKOUT / ".ci" / "wine"
            program = folder / ("Gaze Tracker.exe" if windowed else "gaze-tracker.exe")
            return [*wine, "--network", program] if network else [*wine, program]
        hidden = {CHECKOUT, Path(sys.prefix), Path(sys.base_prefix).resolve(), *Path("/usr/lib").glob("python3*")}
        masks = [word for path in sorted(hidden - {Path("/usr")}) for word in ("--tmpfs", path)]
        sandbox = "bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder, "--chdir", "/", "--die-with-parent"
        return [*sandbox, *masks, "--setenv", "PATH", "/nowhere", folder / "gaze-tracker"]

    return words


@pytest.fixture
def bundled(launcher):
    """Runs one of the bundle's commands, which must succeed, and gives what it printed."""

    def run(*arguments):
        done = subprocess.run([*launcher(), *arguments], capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@contextmanager
def running(words, **options):
    """A program that is stopped at the end of the block, with all that it started."""
    with subprocess.Popen(words, start_new_session=True, text=True, errors="replace", **options) as program:
        try:
            yield program
        finally:
            if program.poll() is None:
                os.killpg(program.pid, signal.SIGTERM)


@pytest.fixture
def press(monkeypatch):
    """Puts the test on a screen with a window manager, and gives a function that presses a key there."""
    report_and_wait = "sh", "-c", "echo $DISPLAY $XAUTHORITY; read _"
    with subprocess.Popen(
        [CHECKOUT / ".ci" / "x11", *report_and_wait], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as x11:
        display, authority = x11.stdout.readline().decode().split()
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("XAUTHORITY", authority)
        yield lambda key: subprocess.run(["xdotool", "key", key], check=True)


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def gaze_px(recording):
    return [float(row[axis]) for row in read_rows(recording / "gaze.csv") for axis in ("x_px", "y_px")]


def test_doctor_finds_that_tracking_and_the_window_work(bundled):
    findings = bundled("doctor")
    assert re.search(r"ok +Tracking .* on the processor", findings)
    assert re.search(r"ok +Window", findings)


@pytest.mark.parametrize("desktop", ["usual", pytest.param("weston", marks=linux_only)])
def test_the_demo_goes_from_launch_to_a_saved_heatmap(launcher, desktop):
    weston = [CHECKOUT / ".ci" / "weston"] if desktop == "weston" else []
    subprocess.run([CHECKOUT / ".ci" / "demo", *weston, *launcher(windowed=True)], check=True)


def test_calibrate_and_process_give_the_gaze_that_the_source_does(bundled, command, footage, profile_path, tmp_path):
    profile = tmp_path / "bundled.gazeprofile"
    screen = "--screen", "1920x1080", "--screen-mm", "527x296"
    bundled(
        "calibrate", footage / "calibration", "--targets", footage / "calibration.csv", *screen, "--profile", profile
    )
    bundled("process", footage / "test", "--profile", profile, "--out", tmp_path / "bundled")
    command("process", footage / "test", "--profile", profile_path, "--out", tmp_path / "source", check=True)
    assert gaze_px(tmp_path / "bundled") == pytest.approx(gaze_px(tmp_path / "source"), abs=TOLERANCE_PX)


@pytest.mark.parametrize("encoder", ["libx264", "libx265", "libsvtav1", "libvpx-vp9"])
def test_a_video_is_read_though_its_encoder_may_be_left_out(bundled, footage, profile_path, tmp_path, encoder):
    video = tmp_path / "still face.mp4"
    picture = av.VideoFrame.from_image(Image.open(footage / "test" / "1.png"))
    with av.open(video, "w") as container:
        stream = container.add_stream(encoder, rate=30, width=picture.width, height=picture.height)
        container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    bundled("process", video, "--profile", profile_path, "--out", tmp_path / "out")
    assert [row["state"] for row in read_rows(tmp_path / "out" / "gaze.csv")] == ["tracked"]


def test_several_sources_are_processed_by_workers(bundled, footage, profile_path, tmp_path):
    sources = footage / "calibration", footage / "test"
    bundled("process", *sources, "--jobs", "2", "--profile", profile_path, "--out", tmp_path / "Study")
    assert [len(read_rows(tmp_path / "Study" / source.name / "gaze.csv")) for source in sources] == [27, 12]


def test_the_report_and_every_export_have_the_files_that_the_source_writes(bundled, command, tmp_path):
    recording = shutil.copytree(FIXTURES / "version-3", tmp_path / "Study" / "P01")
    for name, run in {"bundled": bundled, "source": command}.items():
        (tmp_path / name).mkdir()
        run("report", recording.parent, "--out", tmp_path / name / "report.html")
        for each in FORMATS:
            run("export", recording.parent, "--format", each.name, "--out", tmp_path / name / each.name)
    bundled_files, source_files = (
        sorted(path.relative_to(tmp_path / name) for path in (tmp_path / name).rglob("*"))
        for name in ("bundled", "source")
    )
    assert bundled_files == source_files
    assert "<svg" in (tmp_path / "bundled" / "report.html").read_text(encoding="utf-8")
    with av.open(next((tmp_path / "bundled" / "video").glob("*.mp4"))) as video:
        assert list(video.decode(video=0))


def test_an_open_gaze_client_records_trials(launcher, tmp_path):
    words = *launcher(network=True), "stream", "--demo", "--open-gaze", "0", "--out", tmp_path / "Study"
    with running(words, stdout=subprocess.PIPE) as stream:
        port = next(line for line in stream.stdout if line.startswith("Open Gaze")).strip().rpartition(":")[2]
        subprocess.run([sys.executable, CHECKOUT / "examples" / "gaze_client.py", "--port", port], check=True)
    assert read_rows(next((tmp_path / "Study").rglob("fixations.csv")))


def test_an_lsl_inlet_gets_samples(launcher):
    if IS_FOR_WINDOWS and [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("on Windows LSL is open to the network, so run this under: bwrap --dev-bind / / --unshare-net")
    pylsl.set_config_content(THIS_MACHINE_CONFIG)
    option = "--lsl-network" if IS_FOR_WINDOWS else "--lsl"
    with running([*launcher(network=True), "stream", "--demo", option], stdout=subprocess.PIPE) as stream:
        next(line for line in stream.stdout if line.startswith("LSL"))
        (found,) = pylsl.resolve_byprop("type", "Gaze", timeout=60)
        inlet = pylsl.StreamInlet(found, recover=False)
        values, _ = inlet.pull_sample(timeout=60)
        del inlet
    assert len(values) == found.channel_count()


def test_a_study_in_a_workbook_shows_a_pdf_and_a_video(launcher, press, home, tmp_path, monkeypatch):
    monkeypatch.setenv("WINDOWS_HOME", str(home))
    study = (home if IS_FOR_WINDOWS else home / "Documents") / "Gaze Tracker" / "Study"
    shutil.copytree(FIXTURES / "study-1" / "stimuli", study / "stimuli")
    Image.new("RGB", (400, 300), "orange").save(study / "stimuli" / "leaflet.pdf")
    workbook = openpyxl.Workbook()
    for row in [("stimulus", "seconds"), ("leaflet.pdf", 2), ("clip.mp4", None)]:
        workbook.active.append(row)
    workbook.save(study / "design.xlsx")

    output = tmp_path / "output.txt"
    deadline_s = time.monotonic() + PATIENCE_S
    with output.open("w") as log, running([*launcher(windowed=True), "--demo"], stdout=log, stderr=log) as app:
        subprocess.run(["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Gaze Tracker$"], check=True)
        while not any(study.rglob("fixations.csv")):
            assert app.poll() is None and time.monotonic() < deadline_s, output.read_text()
            assert "Traceback" not in output.read_text(), output.read_text()
            if not any(study.rglob("gaze.csv")):
                press("alt+y")  # The Study page, where Enter starts the next participant.
                time.sleep(1)  # Qt takes a moment to act on a shortcut.
                press("Return")
            time.sleep(3)
    events = read_rows(next(study.rglob("events.csv")))
    shown = [event["label"] for event in events if event["event"] == "stimulus"]
    assert [name.partition(".")[0] for name in shown] == ["leaflet", "clip"]


@linux_only
def test_a_whole_run_uses_no_network(launcher, tmp_path):
    calls = tmp_path / "calls.log"
    watch = "strace", "-f", "--seccomp-bpf", "-e", "trace=%network,openat", "-o", calls
    subprocess.run([*watch, *launcher()], env={name: os.environ[name] for name in ("HOME", "PATH")}, check=True)
    assert "arenet.onnx" in calls.read_text()
    assert "AF_INET" not in calls.read_text()
