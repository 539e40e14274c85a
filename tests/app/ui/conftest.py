import gc
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt, Signal

from app.live import events
from app.live.commands import OpenCamera
from app.sources.names import DEMO, FIRST_WEBCAM
from app.storage import paths
from app.study.slideshow import Part
from app.ui.garbage import GarbageCollector
from app.ui.pages.subject import Subject
from app.ui.window import Window
from calibration.profile_file import save_profile
from tests.systems import QT_PLATFORM

PATIENCE_MS = 90_000


class DemoClock:
    """Stands in for time. It moves on by one of the demo's frames whenever the window has shown the one before."""

    def __init__(self):
        self.seconds = 1000.0
        self._frame_shown = threading.Event()

    def sleep(self, seconds):
        # While the engine is fitting or closing, it takes no frames, and the camera must not wait for ever.
        self._frame_shown.wait(0.2)
        self._frame_shown.clear()
        self.seconds += seconds

    def hear(self, event):
        if isinstance(event, events.FrameTracked):
            self._frame_shown.set()


@pytest.fixture(scope="module", autouse=True)
def garbage_is_collected_as_in_the_program(qapp):
    with closing(GarbageCollector(qapp)):
        yield
        gc.collect()  # Otherwise a later test's thread would destroy these windows.


@pytest.fixture
def clock(monkeypatch):
    demo_clock = DemoClock()
    system_clock = SimpleNamespace(
        CLOCK_BOOTTIME=None,
        CLOCK_MONOTONIC=None,
        clock_gettime=lambda _: demo_clock.seconds,
        perf_counter=lambda: demo_clock.seconds,
    )
    monkeypatch.setattr("app.sources.clock.time", system_clock)
    monkeypatch.setattr("app.sources.demo.time", demo_clock)
    return demo_clock


@pytest.fixture
def launch(qtbot, qapp, home, clock, monkeypatch):
    """Opens a window on a machine with no webcam, at the camera of some name."""
    assert qapp.platformName() == QT_PLATFORM, "These tests need a real window."
    assert paths.settings_file().is_relative_to(home), "These tests must not touch the user's settings."
    monkeypatch.setattr("app.sources.webcam.list_webcams", list)
    windows = []

    class ClockedWindow(Window):
        heard = Signal(object)

        def _hear(self, event):
            super()._hear(event)
            self.heard.emit(event)
            clock.hear(event)

    def open_window(camera=FIRST_WEBCAM, is_required=False, model=None):
        window = ClockedWindow(OpenCamera(camera, is_required), model)
        windows.append(window)
        qtbot.addWidget(window)
        window.show()
        # One that cannot start may close itself before Wayland has shown it.
        qtbot.waitUntil(lambda: bool(window.fatal_problem) or window.windowHandle().isExposed(), timeout=PATIENCE_MS)
        return window

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def let_pass(until, clock):
    """Runs the demo for some of its own seconds."""

    def run(seconds):
        end_s = clock.seconds + seconds
        until(lambda: clock.seconds >= end_s)

    return run


@pytest.fixture
def click(qtbot, until):
    def press(button):
        until(lambda: button.isVisible() and button.isEnabled())
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture
def add_images(until):
    """Chooses a folder of images on the Study page."""

    def add(window, folder):
        window.study.trials.add_folder(folder)
        until(lambda: not window.study.jobs.is_busy)

    return add


@pytest.fixture
def until_slide(until):
    """Waits until a part of a trial, or of a trial of some kind, is on the screen. It gives that trial's turn."""

    def wait(window, kind=None, part=Part.TRIAL):
        def is_on_show():
            presenter = window.surfaces.presenter
            is_it = presenter and presenter.slide.part is part and kind in (None, presenter.slide.turn.trial.kind)
            return is_it and presenter.is_drawn

        until(is_on_show)
        return window.surfaces.presenter.slide.turn

    return wait


@pytest.fixture
def saved_profile(demo_profile):
    path = paths.profile_path("<b>Ann</b> / 1", simulated=True)
    save_profile(demo_profile, path)
    return path


@pytest.fixture
def ready(launch, click, until, saved_profile):
    """A window on the Record page, tracking the demo's person, with the options that a real one starts with."""
    window = launch(DEMO)
    click(window.setup.use_profile)
    until(lambda: window.page is window.recorder)
    window.recorder.over.choose(Subject.SCREEN)
    window.recorder.seconds.setValue(0)
    return window
