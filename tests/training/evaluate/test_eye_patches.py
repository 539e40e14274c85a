import pytest

pytestmark = pytest.mark.slow


def test_ut_multiviews_real_eyes_are_read_after_calibration(gaze_train, cells, real_data):
    output = gaze_train("evaluate", "ut", real_data / "ut-multiview")
    assert cells(output, "mean")[-1] < 2.5


def test_mpiigazes_real_eyes_are_read_after_calibration(gaze_train, cells, real_data):
    output = gaze_train("evaluate", "mpiigaze", real_data / "mpiigaze/p00.npz")
    _, calibrated_deg = cells(output, "p00")
    assert calibrated_deg < 6.5
