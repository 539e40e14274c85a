"""The choices of the Set up page, at a stand-in for each system's cameras."""

import time
from copy import copy

import pytest
from PySide6.QtCore import Qt

from app.sources import webcam, webcam_list
from app.sources.names import DEMO
from models.errors import UserError
from tests.app.stand_in_cameras import UNDECIDED, Camera, Device, Mac, Windows

BUILT_IN = Camera("Built in", port="1")
PLUGGED_IN = Camera("Plugged in", port="3")


@pytest.fixture
def boot(launch, monkeypatch, tmp_path):
    """Gives the windows that are launched a computer of some kind. Its cameras take real time over a frame."""
    picture = Device.picture

    def slow_picture(device):
        time.sleep(0.03)
        return picture(device)

    monkeypatch.setattr(Device, "picture", slow_picture)
    monkeypatch.setattr(webcam, "list_webcams", webcam_list.list_webcams)
    return lambda kind, *cameras: kind(monkeypatch, tmp_path, cameras)


@pytest.fixture
def start(launch, until):
    """Closes any window that is open, opens another, and waits for its camera."""
    windows = []

    def restart(*camera):
        if windows:
            windows.pop().close()
        windows.append(launch(*camera))
        until(windows[0].setup.cameras.isEnabled)
        return windows[0]

    return restart


@pytest.fixture
def choose(until):
    """Picks from a list as the user would, once it can be used."""

    def pick(choices, text):
        until(choices.isEnabled)
        index = choices.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0
        choices.setCurrentIndex(index)
        choices.activated.emit(index)
        until(choices.isEnabled)

    return pick


def test_the_chosen_camera_is_opened_at_every_start_at_which_it_is_there(boot, start, choose):
    system = boot(Windows, BUILT_IN, PLUGGED_IN)
    window = start()
    assert window.state.camera.name == "Built in"
    choose(window.setup.cameras, "Plugged in")

    system.cameras = [BUILT_IN]
    window = start()
    assert window.state.camera.name == "Built in" and not window.problem.isVisible()

    system.cameras = [BUILT_IN, Camera("Newcomer", port="2"), PLUGGED_IN]
    assert start().setup.cameras.currentText() == "Plugged in"


def test_the_demo_a_number_and_a_busy_camera_are_not_remembered(boot, start, choose):
    boot(Windows, BUILT_IN, Camera("Busy", port="2", is_busy=True), PLUGGED_IN)
    window = start()
    cameras = window.setup.cameras
    choose(cameras, "Plugged in")
    choose(cameras, "Busy")
    assert "in use" in window.setup.advice.text()
    choose(cameras, cameras.itemText(cameras.findData(DEMO)))
    assert window.state.is_simulated
    assert start("0").state.camera.name == "Built in"
    assert start().state.camera.name == "Plugged in"


def test_effects_are_warned_of_once_for_each_real_camera(boot, start, choose, click):
    boot(Windows, BUILT_IN, PLUGGED_IN)
    assert not start(DEMO).setup.effects.isVisible()
    note = start().setup.effects
    assert note.isVisible() and "Eye Contact" in note.text.text()
    click(note.dismiss)
    assert not note.isVisible()
    setup = start().setup
    assert not setup.effects.isVisible()
    choose(setup.cameras, "Plugged in")
    assert setup.effects.isVisible()


@pytest.mark.parametrize("is_granted", [True, False])
def test_a_macs_first_start_shows_no_error_while_the_user_is_being_asked(boot, launch, until, is_granted):
    mac = boot(Mac)
    mac.permission = UNDECIDED
    window = launch()
    until(window.status.device.text)
    assert "macOS is asking" in window.setup.advice.text() and not mac.opened
    mac.answer(is_granted)
    until(window.setup.cameras.isEnabled)
    if is_granted:
        until(lambda: window.status.last_frame)
    else:
        assert "Privacy & Security" in window.setup.advice.text() and window.setup.demo.isVisible()


def test_a_report_has_the_cameras_figures_and_neither_its_name_nor_a_profiles(boot, start, click, until, qapp, home):
    boot(Mac, Camera("Anna’s iPhone", port="Anna"))
    window = start()
    until(lambda: window.status.last_frame)
    window.setup.profile_chosen.emit(home / "Anna.gazeprofile")
    until(lambda: "Anna" in window.problem.text())
    for opener in (window.problem.report.click, window.help.open_report.trigger):
        qapp.clipboard().setText("")
        opener()
        click(window.report.copy)
        window.report.close()
        copied = qapp.clipboard().text()
        assert "AVFoundation, 128x72" in copied and "calibration/profile_file.py:" in copied
        assert "Anna" not in copied and str(home) not in copied


def test_a_camera_that_does_not_open_can_be_reported(boot, start, click):
    boot(Windows, Camera("Anna’s camera", is_busy=True))
    window = start()
    click(window.setup.report)
    report = window.report.text.toPlainText()
    assert "DirectShow" in report and "in Webcam._open" in report and "Anna" not in report


class Gpu:
    """Stands in for an NVIDIA card, and loads networks as `load_network` does with one."""

    def __init__(self, network):
        self.works = True
        self._network = network

    def load_network(self, path, device):
        if device == "gpu" and not self.works:
            raise UserError("CUDA cannot run the network.")
        if device == "cpu" or not self.works:
            return self._network
        on_gpu = copy(self._network)
        on_gpu.__class__ = type("OnGpu", (type(self._network),), {"device": "GPU (CUDA)"})
        return on_gpu


@pytest.fixture
def gpu(network, monkeypatch):
    card = Gpu(network)
    monkeypatch.setattr("app.live.worker.has_gpu", lambda: True)
    monkeypatch.setattr("app.live.worker.load_network", card.load_network)
    return card


def test_with_no_gpu_there_is_nothing_to_choose(start, monkeypatch):
    monkeypatch.setattr("app.live.worker.has_gpu", lambda: False)
    assert not start(DEMO).setup.device.devices.isVisible()


def test_the_processor_is_chosen_and_remembered_and_tracking_goes_on(gpu, start, choose, until):
    window = start(DEMO)
    assert "GPU" in window.status.device.text() and window.setup.device.devices.isVisible()
    choose(window.setup.device.devices, "Processor")
    until(lambda: "processor" in window.status.device.text())
    until(lambda: window.status.last_frame and window.state.is_simulated)
    window = start(DEMO)
    assert "processor" in window.status.device.text() and window.setup.device.devices.currentText() == "Processor"


def test_a_gpu_that_fails_is_refused_with_its_cause_and_never_stops_a_start(gpu, start, choose, until):
    window = start(DEMO)
    choose(window.setup.device.devices, "Graphics card only")
    until(lambda: window.setup.device.remembered == "gpu")

    gpu.works = False
    window = start(DEMO)
    devices = window.setup.device.devices
    assert "no longer" in window.problem.text() and "processor" in window.status.device.text()
    choose(devices, "Graphics card only")
    until(lambda: "CUDA cannot" in window.problem.text())
    assert devices.currentData() == "auto" and window.state.camera
    assert not start(DEMO).problem.isVisible()
