import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.recording.format import read_recording
from app.recording.heatmap import Heatmap, durations_ms
from app.recording.recorder import Recorder
from app.sample import Sample
from calibration.profile import Profile


@pytest.fixture(scope="module")
def record(profile_path, shared_tracker, tmp_path_factory):
    profile = Profile.load(profile_path)

    def start(points):
        folder = tmp_path_factory.mktemp("recording")
        recorder = Recorder(folder, profile, shared_tracker.network, "", "capture")
        for number, point in enumerate(points):
            recorder.write(Sample(5000 + 20 * number, 7 + number, "tracked" if point else "blink", point, point))
        return folder, recorder

    return start


@given(st.lists(st.none() | st.tuples(st.integers(-300, 2200), st.integers(-300, 1400)), min_size=2, max_size=60))
def test_dwell_sums_to_the_time_on_screen_and_survives_the_files(record, points):
    folder, recorder = record(points)
    recorder.finish()
    on_screen = sum(0 <= point[0] < 1920 and 0 <= point[1] < 1080 for point in points if point)
    cells = np.loadtxt(folder / "heatmap.csv", delimiter=",", skiprows=1)
    assert cells[:, 2:].sum(axis=0) == pytest.approx([20 * on_screen, min(on_screen, 1)], abs=1e-5)
    assert Heatmap.of([read_recording(folder)]).dwell_ms.ravel() == pytest.approx(cells[:, 2])


def test_a_gap_is_not_a_long_look():
    assert durations_ms(np.array([0, 30, 70, 5000, 5030, 5060])).tolist() == [30, 40, 30, 30, 30, 30]


def test_recordings_count_equally_however_long(record):
    folders = [record([point] * count) for point, count in (((400, 500), 10), ((1500, 500), 90))]
    heatmap = Heatmap.of(read_recording(folder) for folder, _ in folders)
    assert heatmap.density[:, :48].sum() == pytest.approx(0.5)
    assert heatmap.dwell_ms[:, :48].sum() == 200


def test_a_recording_cut_off_holds_every_row(record):
    folder, _ = record([(100, 100), None, (-50, 2000)])
    info, times_ms, points_px = read_recording(folder)
    assert info.frames is None and times_ms.tolist() == [0, 20, 40]
    assert np.array_equal(points_px, [[100, 100], [np.nan, np.nan], [-50, 2000]], equal_nan=True)
