"""A live session learns from checks, crosses and clicks."""

import shutil
import threading
from dataclasses import replace

import lxml.html
import numpy as np
import pandas as pd
import pytest

from app.export.report.page import write_report
from app.live import commands, events
from app.routines.quick_check import QUICK_CHECK
from app.sources.demo import DemoCamera
from app.storage.recording import read_recording
from app.study.plan import Plan
from app.study.slideshow import Part
from calibration.learning.learner import Learner
from calibration.profile_file import load_profile, save_profile


@pytest.fixture
def own_profile(demo_profile, tmp_path):
    path = tmp_path / "own.gazeprofile"
    save_profile(demo_profile, path)
    return path


@pytest.fixture
def user(sit_down, own_profile):
    """The demo's person as if they were real, so that their clicks count, with their profile loaded."""
    camera = DemoCamera(paced=False)
    camera.camera = replace(camera.camera, simulated_screen=None)
    sitting = sit_down(camera)
    sitting.handle(commands.LoadProfile(own_profile))
    return sitting


def click_while_looking(user, place, slip=(0, 0)):
    user.camera.show_target(place)
    sample = user.run(20)[-1]
    user.handle(commands.Clicked(sample.time_ms, tuple(np.add(place, slip))))


def test_a_quick_check_brings_the_accuracy_back_and_earlier_gaze_gains_too(user, tmp_path, results_of):
    assert user.state.check_reason == "new sitting"
    user.camera.shift_in_seat()
    user.run_until(lambda: user.state.check_reason == "moved")
    folder = user.record(Plan(tmp_path))
    place = (0.2, 0.3)  # The shift costs most here.
    user.camera.show_target(place)
    user.run(30)
    user.handle(commands.RunCheck(QUICK_CHECK))
    checked = user.wait_for(events.Checked)
    user.camera.show_target(place)
    user.run(30)
    assert user.state.accuracy == checked.after and user.state.check_reason is None
    user.handle(commands.StopRecording())

    gaze = pd.read_csv(folder / "gaze.csv")
    assert (gaze.state == "drift_check").sum() / 30 < 8

    def error_px(rows, prefix):
        points_px = gaze[[f"{prefix}x_px", f"{prefix}y_px"]][rows]
        return np.linalg.norm(points_px.mean() - user.camera.screen.size_px * place)

    before, after = np.s_[15:30], np.s_[-10:]
    assert error_px(after, "live_") < 0.6 * error_px(before, "live_")
    assert error_px(before, "") < 0.6 * error_px(before, "live_")
    assert read_recording(folder).info.mapped_again
    assert not [
        path for path in folder.rglob("*") if path.suffix not in (".csv", ".json") and "heatmap" not in path.stem
    ]

    write_report(results_of(folder), tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html")
    assert len(page.xpath("//div[contains(@class, 'charts')]//circle")) == 5
    assert f"was {checked.after.deg:.2f}°" in page.xpath("//p[@id='methods']")[0].text


def test_frames_go_on_during_a_fit_and_the_point_does_not_jump_after_it(user, monkeypatch):
    may_fit = threading.Event()

    def learn_when_allowed(learner, looks, learn=Learner.learn):
        may_fit.wait(60)
        return learn(learner, looks)

    monkeypatch.setattr(Learner, "learn", learn_when_allowed)
    click_while_looking(user, (0.5, 0.5), slip=(0.05, 0))
    frozen = user.camera.read()

    def same_picture(frame):
        return frame._replace(image=frozen.image)

    points_px = [sample.raw_point_px for sample in user.run(10, same_picture)][-1:]
    assert not user.state.can_undo
    may_fit.set()
    user.run_until(lambda: points_px.append(user.result.sample.raw_point_px) or user.state.can_undo, same_picture)
    points_px += [sample.raw_point_px for sample in user.run(20, same_picture)]
    moved_px = np.linalg.norm(points_px[-1] - points_px[0])
    assert moved_px > 15
    assert np.linalg.norm(np.diff(points_px, axis=0), axis=1).max() < 0.3 * moved_px


def test_a_profile_keeps_what_it_learned_until_that_sitting_is_undone(user, own_profile):
    click_while_looking(user, (0.5, 0.5))
    user.handle(commands.Clicked(user.result.frame.time_ms + 100, (0.5, 0.5)))
    user.handle(commands.LoadProfile(own_profile))
    assert [look.kind for look in user.state.profile.looks] == ["click"]
    click_while_looking(user, (0.2, 0.3))
    user.handle(commands.UndoSitting())
    assert len(load_profile(own_profile).looks) == 1
    user.handle(commands.UndoSitting())
    assert not load_profile(own_profile).looks and not user.state.can_undo


def test_a_profile_that_was_replaced_meanwhile_is_left_alone(user, own_profile, profile_path):
    click_while_looking(user, (0.5, 0.5))
    shutil.copyfile(profile_path, own_profile)
    user.session.close()
    assert own_profile.read_bytes() == profile_path.read_bytes()


def test_clicks_that_miss_the_gaze_make_the_accuracy_fall(user):
    for place in ((0.2, 0.3), (0.82, 0.3), (0.3, 0.7)):
        click_while_looking(user, place, slip=(0.4 * (0.5 - place[0]), 0.25))
    user.run_until(lambda: user.state.accuracy)
    assert user.state.accuracy.deg > 4 and user.state.check_reason == "fallen"


@pytest.mark.parametrize("is_asked", [False, True])
def test_in_a_study_clicks_count_only_if_asked(user, desktop_plan, is_asked):
    folder = user.record(desktop_plan(learns_from_clicks=is_asked))
    click_while_looking(user, (0.5, 0.5))
    user.session.close()
    assert len(read_recording(folder).looks) == is_asked


def test_a_study_learns_from_its_crosses_and_checks_someone_who_has_moved(user, images, make_study, plan_for):
    def shift_at_first_image(show, time_ms):
        if show.slide.part is Part.TRIAL and not user.camera.has_shifted:
            user.camera.shift_in_seat()

    folder = user.record(plan_for(make_study(images=images, image_seconds=1)))
    user.run_until(lambda: not user.state.recording, user.presenting(shift_at_first_image))
    user.handle(commands.Dismiss())
    recording = read_recording(folder)
    assert [look.kind for look in recording.looks] == ["cross", *["dot"] * 5, "cross", "cross"]
    expected = "cross stimulus cross stimulus_end cross stimulus cross stimulus stimulus_end"
    assert [event.event for event in recording.events if event.event != "trial_done"] == expected.split()


def test_the_demos_person_clicks_after_shifting_and_the_accuracy_comes_back(sit_down, own_profile, monkeypatch):
    monkeypatch.setattr("app.sources.demo.SHIFT_AFTER_FRAMES", 1)
    monkeypatch.setattr("app.sources.demo.CLICK_AFTER_FRAMES", 2)
    demo = sit_down(DemoCamera(paced=False))
    demo.handle(commands.LoadProfile(own_profile))
    place = (0.2, 0.3)

    def error_px():
        demo.camera.show_target(place)
        error_px = np.linalg.norm(demo.run(25)[-1].point_px - demo.camera.screen.size_px * place)
        demo.camera.show_target(None)
        return error_px

    demo.run(10)
    shifted_px = error_px()
    demo.run_until(lambda: demo.state.accuracy)
    assert error_px() < 0.5 * shifted_px
