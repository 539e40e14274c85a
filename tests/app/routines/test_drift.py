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

    [logged] = pd.read_csv(folder / "known_looks.csv").itertuples()
    assert (logged.kind, logged.x_px, logged.y_px) == ("dot", 960, 540)
    assert np.hypot(logged.gaze_x_px - 1110, logged.gaze_y_px - 440) < 60
    gaze = pd.read_csv(folder / "gaze.csv")
    checking = gaze[gaze.state == "drift_check"]
    assert 1.5 < len(checking) / 10 < 2.5
    assert checking.x_px.isna().all()
    assert checking.time_ms.iloc[0] < logged.time_ms < checking.time_ms.iloc[-1]
    errors_px = np.linalg.norm(gaze[["live_x_px", "live_y_px"]] - calibrated.camera.idle * screen.size_px, axis=1)
    assert errors_px[-1] < 0.4 * errors_px[9]


def test_a_look_far_from_the_dot_is_not_taken_for_drift(calibrated):
    calibrated.camera.slip_px = np.array([700.0, 0.0])
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    with pytest.raises(UserError, match="too far"):
        calibrated.wait_for(events.Checked)
    assert calibrated.run(5) and not calibrated.state.can_undo
