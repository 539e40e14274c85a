import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.blinks import find_blinks
from app.analysis.fixations import detect_fixations, find_fixations
from app.storage.recording import read_recording


def detect(times_ms, points_deg):
    spans = detect_fixations(times_ms, points_deg)
    return np.column_stack([spans.first, spans.after_last])


@pytest.mark.parametrize(("rate_hz", "noise_deg"), [(15, 0.3), (30, 0.1), (30, 0.5), (30, 1.0), (60, 0.5)])
def test_planted_fixations_are_found_through_noise(rate_hz, noise_deg):
    places = np.array([(0, 0), (7, 1), (7, -6), (-3, -4), (4, 4)])
    points = np.repeat(places, rate_hz // 2, axis=0) + np.random.default_rng(0).normal(
        0, noise_deg, (rate_hz // 2 * 5, 2)
    )
    spans = detect(np.arange(len(points)) * 1000 / rate_hz, points)
    assert np.abs(spans - (np.arange(5)[:, None] + [0, 1]) * (rate_hz // 2)).max() <= max(2, 0.05 * rate_hz)


@given(st.lists(st.tuples(st.sampled_from([0, 20, 33, 40, 900]), st.sampled_from([0, 0, 0.3, 5, np.nan])), max_size=60))
def test_fixations_are_in_order_and_hold_neither_a_gap_nor_lost_gaze(samples):
    intervals_ms, places = np.reshape([(33, 0)] * 70 + samples, (-1, 2)).T
    spans = detect(intervals_ms.cumsum(), np.column_stack([places, places]))
    assert (np.diff(spans.ravel()) >= 0).all()
    assert all(np.isfinite(places[a:b]).all() and (intervals_ms[a + 1 : b] < 900).all() for a, b in spans)


def test_a_blink_is_timed_and_ends_a_fixation(save_recording):
    folder = save_recording([(500, 500)] * 20 + [None] * 6 + [(500, 500)] * 20)
    recording = read_recording(folder)
    assert find_blinks(recording).table().rows == [[400, 120]]
    assert find_fixations(recording).table().rows == [[0, 400, 500, 500], [540, 380, 500, 500]]
    assert (folder / "fixations.csv").read_text() == "start_ms,duration_ms,x_px,y_px\n0,400,500,500\n540,380,500,500\n"


def test_the_frame_lost_to_a_glance_down_is_no_blink(save_recording):
    folder = save_recording([(500, 100)] * 9 + [None] + [(500, 1000)] * 9, interval_ms=33)
    assert not len(find_blinks(read_recording(folder)))


def test_it_agrees_with_coders_better_than_pymovements_does(command, real_data):
    script = Path(__file__).parents[3] / "benchmarks/fixations.py"
    done = command(script, real_data / "lund2013/img", "--quick", program="python")
    kappas = {name: float(value) for name, value in re.findall(r"^\| (.+?) \| (0\.\d+) \|", done.stdout, re.MULTILINE)}
    assert min(kappas["Ours"], kappas["Ours, tuned the same way"]) > max(kappas["I-VT"], kappas["I-DT"]), done.stderr
