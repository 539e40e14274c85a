"""`process --targets`, and processing a recording again from its eye data."""

import signal
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from app.offline.process import ProcessOptions, process_frames
from app.offline.reprocess import reprocess
from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo
from app.sources.stopped import Stopped
from app.storage.recording import read_recording
from app.storage.targets import TimedTargets
from app.study.trials_file import ListedTrial
from calibration.fitted import restore
from calibration.layout import CLOSING_TARGETS, QUICK_CHECK_TARGETS
from models.errors import UserError
from tests.systems import SYSTEM
from training.evaluate.clicks import read_sittings
from training.evaluate.variants import Variant

pytestmark = pytest.mark.slow
PLACES = np.vstack([CLOSING_TARGETS[0], QUICK_CHECK_TARGETS, CLOSING_TARGETS[1], (0.2, 0.3)])
"""The first and the last are on the left, where the demo's shift costs most."""
FRAMES_EACH = 4
VIDEO = CameraInfo(clock="video")
POINTS = ["raw_x_px", "raw_y_px"]


@cache
def shifted_frames():
    """A few frames a second of the demo's person in their second posture, looking at each of `PLACES` for a second."""
    camera = DemoCamera(paced=False)
    camera.shift_in_seat()
    frames = []
    for place in PLACES:
        list(islice(camera, 10))
        camera.show_target(tuple(place))
        frames += list(islice(camera, 8, 8 + FRAMES_EACH))
    return [frame._replace(number=number, time_ms=250.0 * number) for number, frame in enumerate(frames)]


@pytest.fixture
def targets(screen):
    """All the places but the first and the last."""
    starts_ms = 1000.0 * np.arange(1, len(PLACES) - 1)
    return TimedTargets(starts_ms, starts_ms + 1000, PLACES[1:-1] * screen.size_px)


@pytest.fixture
def process(demo_profile, network, tmp_path):
    def run(name, **options):
        process_frames(
            iter(shifted_frames()),
            VIDEO,
            restore(demo_profile, network),
            network,
            tmp_path / name,
            ProcessOptions(**options),
        )
        return pd.read_csv(tmp_path / name / "gaze.csv")

    return run


def test_as_live_a_frame_gains_from_earlier_looks_only_and_otherwise_from_later_ones_too(process, targets, screen):
    def error_px(gaze, place):
        return np.linalg.norm(gaze[POINTS][gaze.frame // FRAMES_EACH == place].mean() - PLACES[place] * screen.size_px)

    alone = process("alone")
    live = process("live", targets=targets, as_live=True)
    again = process("again", targets=targets)
    last = len(PLACES) - 1
    assert error_px(live, 0) == error_px(alone, 0)
    assert error_px(live, last) < 0.6 * error_px(alone, last)
    assert error_px(again, 0) < 0.6 * error_px(alone, 0)
    assert again.live_raw_x_px.equals(live.raw_x_px) and again.live_x_px.equals(live.x_px)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda targets: targets._replace(places_px=targets.places_px / 2), "times as far"),
        (lambda targets: targets._replace(places_px=[0, 1080] + targets.places_px * [1, -1]), "y must count downward"),
        (lambda targets: targets._replace(starts_ms=targets.starts_ms + 1e12), "No frame with open eyes has a target"),
    ],
    ids=["points", "y upward", "another clock"],
)
def test_looks_in_other_units_are_refused_and_leave_no_recording(process, targets, tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        process("out", targets=change(targets))
    assert not list((tmp_path / "out").iterdir())


def test_looks_in_other_units_are_refused_when_the_run_is_stopped_too(demo_profile, network, targets, tmp_path):
    def frames():
        yield from shifted_frames()
        raise Stopped(signal.SIGINT)

    options = ProcessOptions(targets=targets._replace(places_px=targets.places_px / 2))
    with pytest.raises(UserError, match="times as far"):
        process_frames(frames(), VIDEO, restore(demo_profile, network), network, tmp_path, options)


def test_footage_gets_its_participant_and_trials(process, results_of, tmp_path):
    process("out", participant="Ann", trials=[ListedTrial(1000, 3000, "a", "x", line=2)])
    [[viewing]] = results_of(tmp_path / "out").viewings.values()
    assert (viewing.participant, viewing.length_ms, viewing.trial.condition) == ("Ann", 2000, "x")
    with pytest.raises(UserError, match="Every trial starts after"):
        process("late", trials=[ListedTrial(1.7e12, np.nan, "a", "", line=2)])
    assert not list((tmp_path / "late").iterdir())


def test_kept_eye_data_gives_the_same_points_again(process, targets, network, tmp_path):
    first = process("first", targets=targets, keeps_eye_data=True)
    if SYSTEM != "Windows":  # There a file has no such mode, and is as private as its folder.
        assert {path.stat().st_mode & 0o077 for path in (tmp_path / "first/eye_data").iterdir()} == {0}
    spoiled = first.assign(x_px=first.x_px * 0, raw_x_px=first.raw_x_px * 0)
    spoiled.to_csv(tmp_path / "first/gaze.csv", index=False)
    reprocess(tmp_path / "first", tmp_path / "second", network)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "second/gaze.csv"), first, atol=0.11)
    assert read_recording(tmp_path / "second").looks[0][:7] == read_recording(tmp_path / "first").looks[0][:7]

    with pytest.raises(UserError, match="kept no eye data"):
        reprocess(tmp_path / "second", tmp_path / "third", network)
    next((tmp_path / "first/eye_data").glob("frames-*")).write_bytes(b"torn")
    with pytest.raises(UserError, match="frames-.*is damaged"):
        reprocess(tmp_path / "first", tmp_path / "third", network)


def test_real_people_who_move_and_click_are_tracked_better(real_data, network, tmp_path):
    (tmp_path / "plain").symlink_to(real_data / "sittings/plain")
    [sitting] = read_sittings(tmp_path)
    result = sitting.measure(Variant(), network)
    assert result.mapped_again_percent < result.as_live_percent < 0.85 * result.nine_points_percent
    assert result.running_deg == pytest.approx(result.as_live_deg, rel=0.25)
