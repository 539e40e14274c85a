import numpy as np
import pytest

from app.live import events
from app.study.plan import Plan
from app.tracking.guidance import advise
from calibration.layout import CALIBRATION_TARGETS
from models.errors import UserError


def blank(frame):
    return frame._replace(image=np.full_like(frame.image, 120))


def test_nine_targets_take_about_twenty_seconds_and_others_validate_them(sitting):
    profile = sitting.calibrate()
    assert sitting.shown[:9] == list(map(tuple, CALIBRATION_TARGETS)) and len(set(sitting.shown)) == len(sitting.shown)
    assert 15 < (profile.samples[-1].time_ms - profile.samples[0].time_ms) / 1000 < 22
    checked = {result.target_px for result in profile.validation.targets}
    assert len(checked) == 5 and not checked & {tuple(look.target_px.round(1)) for look in profile.samples}
    assert profile.validation.verdict == "good"


def test_a_target_missed_is_asked_again(sitting):
    profile = sitting.calibrate(lambda frame: blank(frame) if len(sitting.shown) == 3 else frame)
    assert sitting.shown[9] == sitting.shown[2]
    assert len({tuple(look.target_px) for look in profile.samples}) == 9


@pytest.mark.parametrize("looks_at", [CALIBRATION_TARGETS[1], CALIBRATION_TARGETS[6]], ids=["stays", "elsewhere"])
def test_a_target_not_looked_at_is_asked_again(sitting, looks_at):
    obey = sitting.camera.show
    sitting.camera.show = lambda target: obey(looks_at if len(sitting.shown) == 2 else target)
    assert sitting.calibrate().validation.verdict == "good"
    assert sitting.shown[9] == pytest.approx(sitting.shown[2])


def test_with_nobody_there_it_stops_and_says_why(sitting):
    with pytest.raises(UserError, match="eyes could not be seen"):
        sitting.calibrate(blank)
    assert len(sitting.shown) == 3


@pytest.mark.parametrize("points", [13, 25])
def test_longer_calibrations_use_every_target(rendered, points):
    profile = rendered.calibrate(points=points)
    assert len({tuple(look.target_px) for look in profile.samples}) == points
    assert len(set(rendered.shown)) == points + 5 and profile.validation.verdict == "good"


@pytest.mark.parametrize("moving_head", [False, True])
def test_the_head_step_widens_the_range_that_is_calibrated(rendered, tracker, tmp_path, moving_head):
    def turn_when_asked(frame):
        rendered.camera.turn = (
            0.1 * (frame.number // 10 % 4) if "turn" in getattr(rendered.heard[-1], "caption", "") else 0.0
        )
        return frame

    rendered.calibrate(turn_when_asked, moving_head=moving_head)
    rendered.session.accept(tmp_path / "person.gazeprofile")
    rendered.camera.turn = 0.3
    advice = [advise(tracker.track(rendered.camera.read())) for _ in range(4)][-1]
    assert ("left the range" in advice) != moving_head


def test_a_drift_check_corrects_later_points_and_is_logged(rendered, profile_path, screen, tmp_path):
    rendered.session.load(profile_path, screen)
    rendered.camera.slip_px = np.array([150.0, -100.0])
    rendered.session.record(Plan(tmp_path, seconds=5), screen)
    for _ in range(10):
        rendered.session.step(rendered.camera.read())
    rendered.session.correct_drift()
    folder = rendered.wait_for(events.RecordingSaved).folder
    gaze, logged = (
        np.genfromtxt(folder / name, None, delimiter=",", names=True, encoding="utf-8")
        for name in ("gaze.csv", "events.csv")
    )
    assert logged["event"] == "drift_correction" and np.hypot(logged["x_px"] + 150, logged["y_px"] - 100) < 60
    checking = gaze[gaze["state"] == "drift_check"]
    assert (
        1.5 < len(checking) / 10 < 2.5
        and np.isnan(checking["x_px"]).all()
        and checking["time_ms"][-1] == logged["time_ms"]
    )
    before_px, after_px = (np.hypot(row["x_px"] - 576, row["y_px"] - 324) for row in gaze[[9, -1]])
    assert after_px < 0.4 * before_px


def test_a_look_far_from_the_dot_is_not_taken_for_drift(rendered, tracker, profile_path, screen):
    rendered.session.load(profile_path, screen)
    rendered.camera.slip_px = np.array([700.0, 0.0])
    rendered.session.correct_drift()
    with pytest.raises(UserError, match="too far"):
        rendered.wait_for(events.DriftCorrected)
    assert not tracker.drift_px.any()
