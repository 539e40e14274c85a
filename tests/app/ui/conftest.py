import pytest
from PySide6.QtCore import QSettings, Qt

from app.storage import paths
from app.ui.window import Window
from calibration.profile_file import save_profile

PATIENCE_MS = 90_000


@pytest.fixture
def launch(qtbot, qapp, home, monkeypatch):
    assert qapp.platformName() == "xcb", "These tests need a real window, under Xvfb."
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    monkeypatch.setattr("app.sources.webcam.list_cameras", dict)
    windows = []

    def open_window(camera):
        windows.append(window := Window(camera))
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        return window

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def click(qtbot, until):
    def press(button):
        until(lambda: button.isVisible() and button.isEnabled())
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture
def saved_profile(demo_profile):
    path = paths.profile_path("<b>Ann</b> / 1", simulated=True)
    save_profile(demo_profile, path)
    return path


@pytest.fixture
def ready(launch, click, until, saved_profile):
    window = launch("demo")
    click(window.setup.use_profile)
    until(lambda: window.page is window.recorder)
    return window
