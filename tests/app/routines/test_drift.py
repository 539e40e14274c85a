import numpy as np
import pandas as pd
import pytest

from app.live import commands, events
from app.routines.drift import DRIFT_CHECK
from app.study.plan import Plan
from models.errors import UserError


def test_a_drift_check_corrects_later_points_and_is_logged(calibrated, screen, tmp_path):
    calibrated.camera.slip_px = np.array([150.0, -100.0])
    folder = calibrated.record(Plan(tmp_path, seconds=5))
    calibrated.run(10)
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    calibrated.wait_for(events.RecordingSaved)

    [logged] = pd.read_csv(folder / "events.csv").itertuples()
    assert logged.event == "drift_correction"
    assert np.hypot(logged.x_px + 150, logged.y_px - 100) < 60
    gaze = pd.read_csv(folder / "gaze.csv")
    checking = gaze[gaze.state == "drift_check"]
    assert 1.5 < len(checking) / 10 < 2.5
    assert checking.x_px.isna().all()
    assert checking.time_ms.iloc[-1] == logged.time_ms
    errors_px = np.linalg.norm(gaze[["x_px", "y_px"]] - calibrated.camera.idle * screen.size_px, axis=1)
    assert errors_px[-1] < 0.4 * errors_px[9]


def test_a_look_far_from_the_dot_is_not_taken_for_drift(calibrated, tracker):
    calibrated.camera.slip_px = np.array([700.0, 0.0])
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    with pytest.raises(UserError, match="too far"):
        calibrated.wait_for(events.DriftCorrected)
    assert not tracker.drift_px.any()
