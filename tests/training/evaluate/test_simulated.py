import pytest


@pytest.mark.slow
def test_a_simulated_person_is_measured(gaze_train, cells):
    output = gaze_train("evaluate", "simulated", "--people", 1)
    still_deg, moved_deg, *_ = cells(output, "The whole tracker")
    assert still_deg < 2.5
    assert still_deg < moved_deg < 6
    _, _, shifted_deg, *_ = cells(output, "The whole tracker")
    _, _, checked_deg, *_ = cells(output, "After a quick check in the shifted posture")
    assert checked_deg < 0.8 * shifted_deg
