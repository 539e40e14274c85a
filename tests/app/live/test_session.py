"""What each command does in each of the session's modes."""

import pytest

from app.live import commands, events
from app.live.state import Mode
from app.routines.drift import DRIFT_CHECK
from app.sources.demo import SHIFT_AFTER_FRAMES
from app.storage.look_log import LoggedLook
from app.storage.recording import read_recording
from app.study.plan import Plan
from models.errors import UserError


def test_a_routine_and_a_recording_each_have_their_mode(calibrated, tmp_path):
    assert calibrated.state.mode is Mode.IDLE
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    assert calibrated.state.mode is Mode.RUNNING_ROUTINE
    calibrated.record(Plan(tmp_path))
    assert calibrated.state.mode is Mode.RECORDING
    assert calibrated.state.prompt is None

    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    assert calibrated.state.mode is Mode.RECORDING
    assert calibrated.state.target == (0.5, 0.5)
    calibrated.handle(commands.StopRecording())
    assert calibrated.state.mode is Mode.IDLE
    assert calibrated.state.target is None


def test_nothing_changes_the_profile_during_a_recording(calibrated, profile_path, screen, tmp_path):
    profile = calibrated.state.profile
    calibrated.calibrate()
    calibrated.record(Plan(tmp_path))
    for command in (
        commands.Calibrate(screen),
        commands.LoadProfile(profile_path, screen),
        commands.AcceptCalibration("New"),
    ):
        with pytest.raises(UserError, match="holds one calibration"):
            calibrated.handle(command)
    assert calibrated.state.mode is Mode.RECORDING
    assert calibrated.state.profile is profile


def test_a_disk_error_while_a_look_is_logged_ends_the_recording(calibrated, room_for, tmp_path):
    folder = calibrated.record(Plan(tmp_path / "first"))
    calibrated.run(2)
    # This file is made the largest, so that it alone runs out of room.
    (folder / "known_looks.csv").write_text(",".join(LoggedLook._fields) + "\n" * 50_000)
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    with room_for((folder / "known_looks.csv").stat().st_size), pytest.raises(UserError, match="is kept"):
        calibrated.wait_for(events.RecordingSaved)

    assert calibrated.state.mode is Mode.IDLE
    assert calibrated.state.recording is None
    assert read_recording(folder).info.frames > 20
    calibrated.record(Plan(tmp_path / "second", seconds=0.5))
    assert calibrated.wait_for(events.RecordingSaved).summary.tracked == 1


def test_the_stage_is_wanted_from_a_participants_first_target_to_their_last(
    sit_down, images, screen, make_study, plan_for
):
    sitting = sit_down()
    sitting.handle(commands.Calibrate(screen, plan=plan_for(make_study(images=images, image_seconds=0.1))))
    start = len(sitting.states)
    sitting.wait_for(events.RecordingSaved, sitting.presenting())
    *during, last = sitting.states[start:]
    assert {state.mode for state in during} == {Mode.RUNNING_ROUTINE, Mode.RECORDING}
    assert last.mode is Mode.IDLE


def test_dismissing_the_second_validation_still_reports_the_recording(calibrated, desktop_plan):
    folder = calibrated.record(desktop_plan())
    calibrated.run(3)
    calibrated.handle(commands.StopRecording())
    assert calibrated.state.mode is Mode.RUNNING_ROUTINE
    calibrated.handle(commands.Dismiss())
    saved = calibrated.heard[-1]
    assert (saved.summary.folder, saved.validation_after) == (folder, None)


def test_the_demos_person_keeps_still_however_slow_a_calibration_is(sitting):
    def wait_with_no_target():
        for _ in range(SHIFT_AFTER_FRAMES + 10):
            sitting.camera.read()

    sitting.handle(commands.Calibrate(sitting.camera.screen))
    wait_with_no_target()
    assert not sitting.camera.has_shifted
    sitting.handle(commands.Dismiss())
    wait_with_no_target()
    assert sitting.camera.has_shifted
