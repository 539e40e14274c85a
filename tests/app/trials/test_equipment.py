"""The camera and the monitor change under a live session."""

import time
from dataclasses import replace

import cv2
import numpy as np
import pytest

from app.analysis.quality import measure_quality
from app.analysis.viewings import analyse
from app.live import commands, events
from app.sources.clock import now_ms
from app.sources.feed import Silence
from app.sources.frame import CameraInfo
from app.study.plan import Plan
from calibration.profile_file import load_profile, save_profile
from models.errors import UserError
from tests.systems import not_on


@pytest.fixture
def named(screen):
    return screen.model_copy(update={"name": "Desk monitor"})


@pytest.fixture
def recording(rendered, profile_path, named, tmp_path):
    save_profile(replace(load_profile(profile_path), screen=named, camera="Rendered"), tmp_path / "named.gazeprofile")
    rendered.handle(commands.LoadProfile(tmp_path / "named.gazeprofile", named))
    rendered.record(Plan(tmp_path, seconds=60))
    rendered.run(5)
    return rendered


def redrawn(change):
    return lambda frame: frame._replace(image=change(frame.image))


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (np.zeros_like, "no_face"),
        (lambda image: image[60:420], "wrong_shape"),
        (lambda image: cv2.resize(image, (1280, 960)), "tracked"),
    ],
    ids=["black", "another shape", "another size"],
)
def test_odd_frames_give_no_wrong_point_and_tracking_resumes(recording, change, state):
    before, during, after = recording.run(1)[0], recording.run(4, redrawn(change)), recording.run(4)[-1]
    assert {sample.state for sample in during} == {state}
    for sample in (*during, after):
        assert sample.raw_point_px is None or np.linalg.norm(sample.raw_point_px - before.raw_point_px) < 50
    assert after.state == "tracked"


@not_on("Windows", "macOS", reason="It feigns sleep by moving the clock that only Linux has")
def test_sleep_is_a_gap_and_not_a_long_look(recording, monkeypatch):
    before_ms, real = now_ms(), time.clock_gettime
    with monkeypatch.context() as asleep:
        asleep.setattr(time, "clock_gettime", lambda clock: real(clock) + 30 * (clock == time.CLOCK_BOOTTIME))
        slept_ms = now_ms() - before_ms
    assert recording.run(5, lambda frame: frame._replace(time_ms=frame.time_ms + slept_ms))[0].state == "tracked"
    recording.handle(commands.StopRecording())
    saved = recording.heard[-1].summary
    (analysed,) = analyse([saved.folder])
    assert saved.heatmap.dwell_ms.sum() == pytest.approx(1000) and analysed.fixations.duration_ms.max() <= 500
    assert measure_quality(analysed).gaps_s == pytest.approx(30, abs=1)
    assert [event.event for event in analysed.recording.events] == ["gap_start", "gap_end"]


def test_a_timed_recording_ends_on_time_though_the_camera_never_returns(recording):
    recording.session.step(Silence(30_000, "It is gone."))
    assert recording.state.camera_problem == "It is gone." and recording.state.recording
    recording.session.step(Silence(61_000, "It is gone."))
    assert recording.heard[-1].summary.tracked == 1


def test_a_new_resolution_ends_the_recording_and_the_profile_follows_it(recording, named):
    share = recording.run(1)[0].raw_point_px / named.size_px
    smaller = named.model_copy(update={"width_px": 1280, "height_px": 720})
    recording.handle(commands.FollowScreen(smaller))
    assert any(isinstance(event, events.RecordingSaved) for event in recording.heard)
    assert recording.run(1)[0].raw_point_px / smaller.size_px == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize(("change", "reason"), [({"width_px": 1440}, "another screen"), (None, "no longer in use")])
def test_another_shape_or_no_monitor_ends_the_profile_too(recording, named, change, reason):
    with pytest.raises(UserError, match=reason):
        recording.handle(commands.FollowScreen(change and named.model_copy(update=change)))
    assert any(isinstance(event, events.RecordingSaved) for event in recording.heard) and recording.run(1) == [None]


def test_another_camera_is_refused_the_profile(recording, sit_down, named, tmp_path):
    recording.camera.camera = CameraInfo("Laptop camera")
    sitting = sit_down(recording.camera)
    with pytest.raises(UserError, match="another camera"):
        sitting.handle(commands.LoadProfile(tmp_path / "named.gazeprofile", named))
