import numpy as np

from app.export.resample import resample
from app.storage.recording import read_recording


def test_resampling_draws_straight_lines_but_none_across_a_gap(save_recording):
    recording = read_recording(save_recording([(10 * number, 0) for number in range(8)], interval_ms=40))
    recording.times_ms[5:] += 1000
    gaze = resample(recording, rate_hz=50)
    x_px = gaze.raw_points_px[:, 0]
    assert x_px[:9].tolist() == list(range(0, 45, 5))
    assert gaze.times_ms[np.isnan(x_px)].tolist() == list(range(180, 1200, 20))


def test_a_sample_beside_lost_gaze_is_kept(save_recording):
    recording = read_recording(save_recording([(10, 0), None, (30, 0)], interval_ms=40))
    x_px = resample(recording, rate_hz=50).filtered_points_px[:, 0]
    assert np.array_equal(x_px, [10, np.nan, np.nan, np.nan, 30], equal_nan=True)
