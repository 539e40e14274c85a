"""A script records a study through the example client, from a session that runs on the cameras' clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from app.live import commands, events
from app.live.state import Mode
from app.sources.clock import now_ms
from app.storage.recording import read_recording
from app.streams.hub import Streams
from app.streams.open_gaze import client as served_client
from app.study.plan import Plan
from calibration.profile_file import load_profile
from examples.gaze_client import GazeClient, TrackerError


def on_time(frame):
    return frame._replace(time_ms=now_ms())


class Script:
    """Calls the client's methods on another thread, and gives the session frames until each has returned."""

    def __init__(self, sitting, client):
        self.sitting = sitting
        self.client = client

    def __getattr__(self, name):
        def call(*arguments, alter=on_time, **options):
            with ThreadPoolExecutor(1) as pool:
                called = pool.submit(getattr(self.client, name), *arguments, **options)
                self.sitting.run_until(called.done, alter)
            return called.result()

        return call


@pytest.fixture
def streams(screen, tmp_path):
    with closing(Streams()) as streams:
        streams.study_folder = tmp_path / "study"
        streams.switch_open_gaze(0, screen)
        yield streams


@pytest.fixture
def script(sit_down, streams, profile_path):
    sitting = sit_down(streams=streams)
    sitting.handle(commands.UseProfile("Ann", load_profile(profile_path)))
    with GazeClient(streams.open_gaze.port) as client:
        yield Script(sitting, client)


def test_each_order_has_taken_effect_by_its_answer(script, streams):
    assert script.start_recording('李 <1> & "é"') == '李 <1> & "é"'
    (folder,) = streams.study_folder.iterdir()
    script.begin_trial("=face", "happy")
    assert [(event.label, event.condition) for event in read_recording(folder).events] == [("=face", "happy")]
    script.stop_recording()
    assert not read_recording(folder).info.is_cut_off and (folder / "heatmap.csv").exists()
    assert script.sitting.state.mode is Mode.IDLE


def test_a_name_may_hold_the_joiners_that_persian_needs(script, streams):
    name = "علی\u200cرضا"
    script.start_recording(name)
    assert read_recording(next(streams.study_folder.iterdir())).info.participant == name


def test_a_name_cannot_lead_out_of_the_study(script, streams):
    script.start_recording("../../elsewhere")
    assert [path.name for path in streams.study_folder.parent.iterdir() if path.name != "home"] == ["study"]
    assert len(list(streams.study_folder.glob("*/gaze.csv"))) == 1


def test_two_people_never_share_a_name_unasked(script, profile_path):
    for name in ("", "p01"):
        assert script.start_recording(name).upper() == "P01"
        script.stop_recording()
    script.sitting.handle(commands.UseProfile("Bo", load_profile(profile_path)))
    with pytest.raises(TrackerError, match="already has a participant P01"):
        script.start_recording("P01")
    assert script.start_recording() == "P02"
    script.stop_recording()
    assert script.start_recording("P01", same_person=True) == "P01"


def test_what_cannot_be_done_is_refused_with_its_reason(script, streams, tmp_path):
    def refusal(call, *arguments):
        with pytest.raises(TrackerError) as raised:
            call(*arguments)
        return str(raised.value)

    assert "Nothing is being recorded" in refusal(script.begin_trial, "a")
    assert "X must be a number from 0 to 1" in refusal(script.report_look, 960, 540)
    assert "at most 200" in refusal(script.start_recording, "x" * 201)
    streams.study_folder = None
    assert "--out" in refusal(script.start_recording)
    streams.study_folder = tmp_path / "file"
    streams.study_folder.touch()
    assert "Cannot use" in refusal(script.start_recording)
    script.sitting.record(Plan(tmp_path / "own"))
    assert "under way" in refusal(script.start_recording)
    assert "No script has a recording" in refusal(script.stop_recording)


def test_with_no_calibration_nothing_is_recorded(sit_down, streams):
    with GazeClient(streams.open_gaze.port) as client, pytest.raises(TrackerError, match="Calibrate first"):
        Script(sit_down(streams=streams), client).start_recording()


def test_an_order_that_nobody_takes_up_is_refused_and_never_carried_out(script, streams, monkeypatch):
    monkeypatch.setattr(served_client, "ORDER_PATIENCE_S", 0.05)
    with pytest.raises(TrackerError, match="no camera"):
        script.client.start_recording()
    script.sitting.run(2, on_time)
    assert not streams.study_folder.exists()


def test_a_script_that_disconnects_leaves_a_whole_recording(script):
    script.start_recording()
    script.begin_trial("a")
    script.client.close()
    saved = script.sitting.wait_for(events.RecordingSaved, on_time)
    assert not read_recording(saved.summary.folder).info.is_cut_off


def test_a_known_look_is_measured_learned_from_and_logged(script, streams):
    camera = script.sitting.camera
    script.start_recording()
    camera.slip_px = (100, 0)
    script.sitting.run(3, on_time)
    time.sleep(0.6)  # So that no frame from before the slip counts.
    script.sitting.run(5, on_time)
    first_deg = script.report_look(*camera.idle)
    assert first_deg == pytest.approx(3, abs=1.2)
    assert script.report_look(*camera.idle) < 0.7 * first_deg
    script.stop_recording()
    (folder,) = streams.study_folder.iterdir()
    assert [look.kind for look in read_recording(folder).looks] == ["reported"] * 2

    time.sleep(0.6)
    with pytest.raises(TrackerError, match="not seen"):
        script.report_look(0.5, 0.5, alter=lambda frame: on_time(frame._replace(image=0 * frame.image)))


def test_a_marker_that_is_not_recorded_is_told_of_once(script):
    for label in "ab":
        script.mark(label)
    script.sitting.run(2, on_time)
    assert len([event for event in script.sitting.heard if isinstance(event, events.Notice)]) == 1
