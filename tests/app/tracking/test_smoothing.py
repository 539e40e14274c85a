import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.tracking.smoothing import GazeFilter, smooth_all

PX_PER_DEG = 38


def filtered_deg(path_deg, noise_deg, seed):
    noisy = np.column_stack([path_deg, 0 * path_deg]) + np.random.default_rng(seed).normal(
        0, noise_deg, (len(path_deg), 2)
    )
    smoother = GazeFilter()
    return np.array([smoother.update(n * 1000 / 30, point * PX_PER_DEG) for n, point in enumerate(noisy)]) / PX_PER_DEG


@pytest.mark.parametrize("noise_deg", [0.1, 0.3, 1.0])
def test_a_fixation_is_held_still_whatever_the_noise(noise_deg):
    steps = np.diff(filtered_deg(np.zeros(900), noise_deg, 0)[90:], axis=0)
    assert np.sqrt((steps**2).sum(axis=1).mean()) < 2 * noise_deg / 4


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size_deg", [5, 20])
def test_a_saccade_is_followed_within_two_frames(size_deg, seed):
    assert filtered_deg(np.repeat([0.0, size_deg], 90), 0.3, seed)[91, 0] == pytest.approx(size_deg, rel=0.1)


def test_pursuit_is_barely_lagged():
    path = np.abs(np.arange(900) % 180 - 90) * 10 / 30
    lag_ms = ((path - filtered_deg(path, 0.3, 0)[:, 0]) * np.sign(np.gradient(path))).mean() / 10 * 1000
    assert abs(lag_ms) < 30


@given(st.lists(st.tuples(st.sampled_from([-5, 0, 4, 33, 299, 900]), st.floats(-1e5, 1e5)), max_size=40))
def test_it_settles_on_a_steady_point_whatever_came_before(samples):
    smoother, time_ms = GazeFilter(), 0
    for interval_ms, place_px in [*samples, *[(33, 500)] * 60]:
        point_px = smoother.update(time_ms := time_ms + interval_ms, np.array([place_px, 0.0]))
        assert np.isfinite(point_px).all()
    assert point_px == pytest.approx([500, 0], abs=10)


@pytest.mark.parametrize("steps_ms", [(0, 66), (-20, 86), (0, 0)], ids=["in pairs", "backward", "stuck"])
def test_timestamps_that_do_not_advance_do_not_restart_it(steps_ms):
    noisy_px = np.random.default_rng(0).normal(0, 10, (300, 2))
    smoother = GazeFilter()
    times_ms = np.cumsum(np.tile(steps_ms, 150))
    smoothed_px = [smoother.update(time_ms, point_px) for time_ms, point_px in zip(times_ms, noisy_px, strict=True)]
    assert np.std(smoothed_px[90:]) < 4


def test_a_recording_that_is_filtered_in_pieces_has_the_points_that_it_had_live():
    rng = np.random.default_rng(0)
    points_px = np.repeat(rng.uniform(0, 1000, (110, 2)), 20, axis=0) + rng.normal(0, 25, (2200, 2))
    times_ms = np.cumsum(rng.choice([33.0, 500.0], len(points_px), p=[0.99, 0.01]))
    gaze_filter = GazeFilter()
    live_px = [gaze_filter.update(*sample) for sample in zip(times_ms, points_px, strict=True)]
    differences_px = np.linalg.norm(smooth_all(times_ms, points_px) - live_px, axis=1)
    assert differences_px[:1000].max() < 1e-6
    assert differences_px.mean() < 1
