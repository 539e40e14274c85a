"""The disk fills, the folder goes, and two copies share one."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.live import events
from app.storage import paths
from app.storage.recording import read_recording
from app.study.plan import Plan
from calibration.profile_file import load_profile, save_profile
from models.errors import UserError
from tests.systems import not_on


@pytest.fixture
def recording(calibrated, tmp_path):
    folder = calibrated.record(Plan(tmp_path / "first"))
    calibrated.run(5)
    return folder


def go_on_elsewhere(sitting, folder):
    sitting.record(Plan(folder, seconds=0.5))
    assert sitting.wait_for(events.RecordingSaved).summary.tracked == 1


def test_a_full_disk_is_told_at_the_row_that_fails_and_the_rest_is_whole(rendered, recording, room_for, tmp_path):
    with (
        room_for((recording / "gaze.csv").stat().st_size + 250),
        pytest.raises(UserError, match="gaze.csv.*another folder"),
    ):
        rendered.run(3)
    assert (recording / "gaze.csv").read_text().endswith("\n") and len(read_recording(recording).times_ms) == 7
    assert not list(recording.glob(".*")) and rendered.state.recording is None
    go_on_elsewhere(rendered, tmp_path / "second")


@not_on("Windows", reason="Windows moves no folder with an open file in it, and has no read-only folders")
@pytest.mark.parametrize("fault", ["moved", "read-only"])
def test_a_folder_that_can_no_longer_be_written_is_told_at_the_next_frame(rendered, recording, tmp_path, fault):
    if fault == "moved":
        recording = recording.rename(tmp_path / "moved")
    else:
        recording.chmod(0o555)
    # Root may write anywhere, but access() answers for the real user.
    user = os.getuid()
    os.setresuid(user or 65534, -1, -1)
    try:
        with pytest.raises(UserError, match="moved or made read-only"):
            rendered.run(1)
    finally:
        os.setresuid(user, -1, -1)
    assert len(read_recording(recording).times_ms) == 5
    go_on_elsewhere(rendered, tmp_path / "second")


def test_a_profile_that_does_not_fit_leaves_the_old_one(profile_path, room_for, tmp_path):
    (path := tmp_path / "old.gazeprofile").write_bytes(profile_path.read_bytes())
    with room_for(5000), pytest.raises(OSError, match="old.gazeprofile"):
        save_profile(load_profile(path), path)
    assert path.read_bytes() == profile_path.read_bytes() and not list(tmp_path.glob(".*"))


def test_copies_that_start_in_the_same_second_get_a_folder_each(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(paths.dated_folder, [tmp_path] * 40))) == 40


def test_of_two_commands_with_one_folder_one_wins_whole(command, footage, profile_path, tmp_path):
    line = "process", footage / "test", "--profile", profile_path, "--out", tmp_path / "out"
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda _: command(*line).returncode, range(2))) == [0, 1]
    assert read_recording(tmp_path / "out").info.frames == 12 and (tmp_path / "out/heatmap.png").exists()
