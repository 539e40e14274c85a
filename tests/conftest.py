import os
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from app.sources.demo import DemoCamera
from app.sources.kinds import open_footage
from app.storage.targets import read_targets
from app.tracking.tracker import Tracker
from app.ui.launch import forget_opencvs_qt
from calibration.layout import CALIBRATION_TARGETS
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from models.network import load_network
from tests.systems import SYSTEM
from training.render.desk import Desk

OUR_THREADS = "engine", "capture", "open gaze", "job", "learner", "video", "screen video"
SLOW_FIXTURES = {"command", "real_data", "launch", "sit_down"}
"""These start a program, read private data, open the window or run a whole session."""
COMMAND_TIMEOUT_S = 280
WINDOWS_FOLDERS = {"PERSONAL": "Documents", "LOCAL_APPDATA": "AppData/Local", "APPDATA": "AppData/Roaming"}
"""Windows does not find these from the home, so platformdirs is told of each."""

forget_opencvs_qt()
# MediaPipe loads the display driver's LLVM, and Triton's own then crashes. Only the tests have both in one process.
sys.modules["triton"] = None
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure():
    if SYSTEM == "X11":  # On a Wayland desktop, Qt would pass Xvfb by and open every window in front of the user.
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.pop("XDG_SESSION_TYPE", None)


def pytest_xvfb_disable():
    return SYSTEM != "X11"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """The arrays here are small, so further threads only spin, and crawl when another program holds a core."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, so that no test touches the user's files."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name, inside in WINDOWS_FOLDERS.items():
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(folder / inside))
    for name in ("CONFIG", "DATA", "CACHE", "STATE"):
        monkeypatch.delenv(f"XDG_{name}_HOME", raising=False)
    monkeypatch.delenv("XDG_DOCUMENTS_DIR", raising=False)
    return folder


@pytest.fixture(autouse=True)
def no_thread_is_leaked():
    yield
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith(OUR_THREADS)]


@pytest.fixture(scope="session")
def real_data():
    if "GAZE_TRACKER_DATA" not in os.environ:
        pytest.skip("GAZE_TRACKER_DATA does not name a folder of real recordings")
    return Path(os.environ["GAZE_TRACKER_DATA"])


@pytest.fixture(scope="session")
def command():
    """Runs one of the environment's programs, or the one at a path, `under` another such as strace."""

    def run(*arguments, program="gaze-tracker", under=(), timeout=COMMAND_TIMEOUT_S, **options):
        executable = Path(sys.executable).with_name(program) if isinstance(program, str) else program
        words = [str(word) for word in (*under, executable, *arguments)]
        return subprocess.run(words, capture_output=True, text=True, timeout=timeout, **options)

    return run


@pytest.fixture(scope="session")
def network():
    return load_network()


@pytest.fixture(scope="session")
def shared_tracker(network):
    with closing(Tracker(network)) as tracker:
        yield tracker


@pytest.fixture
def tracker(shared_tracker):
    shared_tracker.use(None)
    return shared_tracker


@pytest.fixture(scope="session")
def screen():
    return DemoCamera().screen


@pytest.fixture(scope="session")
def desk():
    """Neither the demo's person nor one that the weights saw."""
    return replace(Desk.with_person(11), seat_mm=np.array([10.0, 45.0, 530.0]))


@pytest.fixture(scope="session")
def footage(tmp_path_factory, desk):
    """Stills named 1, 2, … 27 of the nine targets, stills of other points, and a targets file for each."""
    root = tmp_path_factory.mktemp("footage")
    rng = np.random.default_rng(0)
    targets = {"calibration": np.repeat(CALIBRATION_TARGETS, 3, axis=0), "test": rng.uniform(0.1, 0.9, (12, 2))}
    for name, shares in targets.items():
        (root / name).mkdir()
        targets_px = (shares * desk.screen_px).round()
        for number, target_px in enumerate(targets_px):
            scene = desk.scene(target_px, rng.normal(0, 2, 3), rng.normal(0, 0.01, 3))
            cv2.imwrite(str(root / name / f"{number + 1}.png"), desk.film(scene, rng))
        rows = [f"{number},{x:.0f},{y:.0f}\n" for number, (x, y) in enumerate(targets_px)]
        (root / f"{name}.csv").write_text("frame,x_px,y_px\n" + "".join(rows))
    return root


@pytest.fixture(scope="session")
def samples(footage, shared_tracker, screen):
    """The calibration samples in each part of `footage`."""

    def read(name):
        targets_px = read_targets(footage / f"{name}.csv", screen)
        return [
            CalibrationSample(frame.time_ms, targets_px[frame.number], shared_tracker.find_face(frame))
            for frame in open_footage(footage / name)
        ]

    return {name: read(name) for name in ("calibration", "test")}


@pytest.fixture(scope="session")
def adapted_person(samples, screen, network):
    """The person in `footage`, as the app would track them."""
    person = PersonModel(samples["calibration"], screen, network)
    person.adapt_network()
    return person


@pytest.fixture(scope="session")
def profile_path(footage, command):
    path = footage / "person.gazeprofile"
    done = command(
        *("calibrate", footage / "calibration", "--targets", footage / "calibration.csv"),
        *("--screen", "1920x1080", "--screen-mm", "527x296", "--profile", path),
    )
    assert (done.returncode, done.stderr) == (0, "")
    return path
