import threading

import cv2
import numpy as np
import pytest

from app.sources import mac_cameras, webcam
from app.sources.webcam import Webcam
from models.errors import UserError
from tests.app.stand_in_cameras import DENIED, FOR_EVER, RESTRICTED, UNDECIDED, Camera, Linux, Mac, Windows
from tests.systems import needs_links


@pytest.fixture
def boot(monkeypatch, tmp_path):
    """Starts a computer of some kind, with some cameras."""
    return lambda kind, *cameras: kind(monkeypatch, tmp_path, cameras)


@pytest.fixture(params=[pytest.param(Linux, marks=needs_links), Windows, Mac])
def system(request, boot):
    return boot(request.param)


def test_each_frame_is_stamped_as_it_arrives(system):
    camera = Webcam()
    stamps_ms = [camera.read().time_ms for _ in range(5)]
    assert stamps_ms == system.cameras[0].arrivals_ms[-5:]


def test_a_stalled_camera_gives_no_frames_until_it_is_back(system):
    camera = Webcam()
    system.cameras[0].silent_ms = FOR_EVER
    with pytest.raises(UserError, match="gave no frame"):
        camera.read()
    with pytest.raises(UserError):
        camera.reopen()
    system.cameras[0].silent_ms = 0, 0
    camera.reopen()
    assert camera.read().number == 0


def test_a_camera_that_is_slow_to_wake_is_waited_for(system):
    system.cameras[0].silent_ms = 0, 3500
    assert np.ptp(Webcam().read().image) > 0


def test_a_camera_gives_30_frames_a_second_though_that_needs_compression(system):
    Webcam()
    assert system.opened[-1].rate_hz == 30
    assert system.opened[-1].settings[cv2.CAP_PROP_FRAME_HEIGHT] == 720


@needs_links
@pytest.mark.parametrize(("uncompressed_hz", "format_asked"), [(10, webcam.MJPG), (30, None)])
def test_on_linux_mjpg_is_asked_for_only_where_it_gives_more_frames(boot, uncompressed_hz, format_asked):
    linux = boot(Linux, Camera(uncompressed_hz=uncompressed_hz))
    Webcam()
    assert linux.opened[-1].settings.get(cv2.CAP_PROP_FOURCC) == format_asked


@pytest.mark.parametrize("fault", [{"is_busy": True}, {"silent_ms": FOR_EVER}])
def test_a_busy_camera_and_a_wrong_number_are_told_apart(system, fault):
    system.cameras = [Camera(**fault)]
    with pytest.raises(UserError, match="“Desk camera” is in use"):
        Webcam("0")
    with pytest.raises(UserError, match=r"no camera 7, only 0 \(Desk camera\)"):
        Webcam("7")
    assert not any(device.is_open for device in system.opened)


def test_a_camera_plugged_in_again_is_found_under_its_new_number(system):
    camera = Webcam()
    assert camera.read().number == 0
    system.cameras = [Camera("Another camera", port="1-2")]
    with pytest.raises(UserError, match="gave no frame"):
        camera.read()
    with pytest.raises(UserError, match="not connected"):
        camera.reopen()
    system.cameras.append(Camera(port="1-3"))
    camera.reopen()
    assert system.opened[-1].camera is system.cameras[1]
    assert camera.read().number == 1


def test_a_twin_does_not_stand_in_for_a_camera_that_is_gone(system):
    first, second = system.cameras = [Camera("Twin", port="1-1"), Camera("Twin", port="1-2")]
    camera = Webcam("0")
    system.cameras = [second]
    with pytest.raises(UserError, match="not connected"):
        camera.reopen()
    system.cameras = [second, first]
    camera.reopen()
    assert system.opened[-1].camera is first


def test_a_name_means_its_camera_then_its_model_and_then_any(system):
    built_in = Camera("Built in", port="1-1")
    chosen = Camera("Twin", port="1-4")
    twin = Camera("Twin", port="1-3")
    system.cameras = [chosen]
    [name] = Webcam.list_devices()
    for cameras in ([built_in, twin, chosen], [built_in, twin], [built_in]):
        system.cameras = cameras
        Webcam(name)
        assert system.opened[-1].camera is cameras[-1]


def test_two_cameras_in_one_device_are_both_offered(boot):
    windows = boot(Windows, Camera("Depth camera"), Camera("Depth camera"))
    _, second = Webcam.list_devices()
    Webcam(second)
    assert windows.opened[-1].camera is windows.cameras[1]


@pytest.mark.parametrize("kind", ["is_phone", "is_desk_view", "is_suspended"])
def test_a_mac_opens_a_camera_that_faces_away_only_if_asked(boot, kind):
    boot(Mac, Camera("FaceTime HD", port="EAB7"), Camera("Faces away", port="1A2B", **{kind: True}))
    assert Webcam().camera.name == "FaceTime HD"
    assert Webcam("0").camera.name == "Faces away"


def test_center_stage_is_switched_off(boot):
    mac = boot(Mac)
    Webcam()
    assert not mac.has_center_stage


def test_a_macs_first_start_waits_for_the_users_answer(boot):
    mac = boot(Mac)
    mac.permission = UNDECIDED
    mac.on_question = threading.Timer(0.2, mac.answer, [True]).start
    assert Webcam().read().number == 0


@pytest.mark.parametrize(
    ("permission", "advice"),
    [(DENIED, "Privacy & Security"), (RESTRICTED, "Privacy & Security"), (UNDECIDED, "answer")],
)
def test_a_camera_that_macos_withholds_is_not_called_busy(boot, monkeypatch, permission, advice):
    monkeypatch.setattr(mac_cameras, "ANSWER_WAIT_S", 0)
    boot(Mac).permission = permission
    with pytest.raises(UserError, match=advice):
        Webcam()
