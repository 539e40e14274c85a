import numpy as np
import pytest

from app.sources.names import DEMO
from app.storage import paths
from app.ui.settings import Settings
from app.ui.shell import Shell

KEYS = (
    *("camera", "cameras_without_effects", "device", "monitor", "monitor_identity", "folder", "recent_recordings"),
    *("last_profile", "last_demo_profile", "study\\folder", "study\\recent"),
)
WRONG_VALUES = "", "a, b", "@Invalid()", "@Size(1 2)", "@ByteArray(x)", r"a\0b", "nanxinf", "9" * 30 + "x1", DEMO


@pytest.fixture
def size_key(qtbot):
    """The key of this monitor's size, as the file spells it."""
    shell = Shell()
    qtbot.addWidget(shell)
    shell.setup.monitors.screen()
    Settings().sync()
    [line] = paths.settings_file().read_text().partition("[sizes]")[2].split()
    return "sizes\\" + line.partition("=")[0]


def open_with(qtbot, content):
    paths.settings_file().write_bytes(content)
    shell = Shell()
    qtbot.addWidget(shell)
    shell.recent.menu().aboutToShow.emit()
    shell.setup.list_profiles(simulated=False)
    shell.study.start_afresh()
    shell.study.close_jobs()
    assert shell.setup.usual_camera == "webcam:" and shell.setup.device.remembered == "auto"
    assert shell.setup.monitors.screen().size_source == "system"


def test_the_file_is_in_the_tests_own_home(home):
    assert paths.settings_file().is_relative_to(home)


@pytest.mark.parametrize("value", WRONG_VALUES)
def test_a_wrong_value_under_any_key_does_no_harm(qtbot, size_key, value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    open_with(qtbot, "".join(f"{key}={value}\n" for key in (*KEYS, size_key)).encode())


def test_a_file_of_noise_is_passed_over_and_choices_are_kept_again(qtbot, size_key):
    open_with(qtbot, np.random.default_rng(0).bytes(4000))
    settings = Settings()
    settings.setValue("camera", "webcam:Desk")
    settings.sync()
    assert b"camera=webcam:Desk" in paths.settings_file().read_bytes()
