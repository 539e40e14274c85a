import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.analysis.fixations import detect_fixations, find_fixations
from app.storage.recording import read_recording

BENCHMARK = Path(__file__).parents[3] / "benchmarks/fixations.py"
GAP_MS = 900


def detect_along_a_line(x_deg, interval_ms=20):
    """Each fixation's first sample and the one after its last, in gaze that has no noise."""
    points_deg = np.column_stack([x_deg, np.zeros(len(x_deg))])
    spans = detect_fixations(np.arange(len(x_deg)) * interval_ms, points_deg)
    return list(zip(spans.first, spans.after_last, strict=True))


@pytest.mark.parametrize(("rate_hz", "noise_deg"), [(15, 0.3), (30, 0.1), (30, 0.5), (30, 1.0), (60, 0.5)])
def test_planted_fixations_are_found_through_noise(rate_hz, noise_deg):
    places_deg = np.array([(0, 0), (7, 1), (7, -6), (-3, -4), (4, 4)])
    samples_each = rate_hz // 2
    planted_deg = np.repeat(places_deg, samples_each, axis=0)
    points_deg = planted_deg + np.random.default_rng(0).normal(0, noise_deg, planted_deg.shape)

    spans = detect_fixations(np.arange(len(points_deg)) * 1000 / rate_hz, points_deg)

    planted_first = np.arange(len(places_deg)) * samples_each
    tolerance = max(2, 0.05 * rate_hz)
    assert spans.first == pytest.approx(planted_first, abs=tolerance)
    assert spans.after_last == pytest.approx(planted_first + samples_each, abs=tolerance)


@pytest.mark.parametrize(
    ("x_deg", "expected"),
    [
        pytest.param([0] * 20 + [0.9] * 20, [(0, 40)], id="a shift under the least threshold does not split"),
        pytest.param([0] * 20 + [1.2] * 20, [(0, 20), (21, 40)], id="a small saccade takes its landing"),
        pytest.param([0] * 20 + [1.9] + [3.3] * 20, [(0, 20), (22, 41)], id="it takes a fast sample after that"),
        pytest.param([0] * 20 + [8] * 20, [(0, 20), (23, 40)], id="a large saccade takes a wobble too"),
        pytest.param([0] * 20 + [3] + [0] * 20, [(0, 20), (22, 41)], id="a leap splits though the means hardly shift"),
        pytest.param([0] * 20 + [0.6, 1.2, 1.8] + [0] * 20, [(0, 43)], id="a stray in the middle is kept"),
        pytest.param([0] * 20 + [0.3, 0.6, 0.9, 1.1], [(0, 23)], id="a stray at the edge is trimmed"),
        pytest.param([0] * 3, [(0, 3)], id="60 ms is long enough"),
        pytest.param([0] * 2, [], id="40 ms is too short"),
        pytest.param([np.nan] * 9, [], id="no gaze"),
        pytest.param([], [], id="no samples"),
    ],
)
def test_each_rule_of_the_method(x_deg, expected):
    assert detect_along_a_line(x_deg) == expected


@given(st.lists(st.tuples(st.sampled_from([0, 20, 33, 40, GAP_MS]), st.sampled_from([0, 0.3, 5, np.nan])), max_size=60))
@example([(GAP_MS, 0), (33, 0), (33, np.nan), (33, 0), (33, 0)])
def test_fixations_are_in_order_and_hold_neither_a_gap_nor_lost_gaze(odd_samples):
    steady_samples = [(33, 0)] * 70
    intervals_ms, places_deg = np.transpose(steady_samples + odd_samples)
    spans = detect_fixations(intervals_ms.cumsum(), np.column_stack([places_deg, places_deg]))

    assert len(spans) > 0
    assert (spans.first < spans.after_last).all()
    assert (spans.after_last[:-1] <= spans.first[1:]).all()
    for first, after_last in zip(spans.first, spans.after_last, strict=True):
        assert np.isfinite(places_deg[first:after_last]).all()
        assert (intervals_ms[first + 1 : after_last] < GAP_MS).all()


def test_a_blink_ends_a_fixation(save_recording):
    folder = save_recording([(500, 500)] * 20 + [None] * 6 + [(500, 500)] * 20)
    fixations = find_fixations(read_recording(folder))
    assert fixations.start_ms.tolist() == [0, 540]
    assert fixations.duration_ms.tolist() == [400, 380]
    assert fixations.points_px.tolist() == [[500, 500], [500, 500]]
    assert (folder / "fixations.csv").read_text() == "start_ms,duration_ms,x_px,y_px\n0,400,500,500\n540,380,500,500\n"


def test_a_fixation_lies_at_the_median_of_the_unfiltered_points(save_recording):
    recording = read_recording(save_recording([(500, 500)] * 9))
    recording.raw_points_px[:, 0] = [510] * 6 + [519] * 3
    assert find_fixations(recording).points_px.tolist() == [[510, 500]]


def test_stills_have_no_fixations(save_recording):
    recording = read_recording(save_recording([(500, 500)] * 20))
    recording.info.clock = "nominal"
    assert len(find_fixations(recording)) == 0


@pytest.mark.slow
def test_it_agrees_with_coders_better_than_pymovements_does(command, real_data):
    done = command(BENCHMARK, real_data / "lund2013/img", "--quick", program="python")
    assert done.returncode == 0, done.stderr
    rows = re.findall(r"^\| (.+?) \| (0\.\d+) \|", done.stdout, re.MULTILINE)
    kappas = {name: float(kappa) for name, kappa in rows}
    assert min(kappas["Ours"], kappas["Ours, tuned the same way"]) > max(kappas["I-VT"], kappas["I-DT"])
