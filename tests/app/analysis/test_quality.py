import numpy as np
import pytest
from ETDQualitizer import DataQuality, ScreenConfiguration

from app.analysis.quality import measure_quality
from app.analysis.viewings import analyse


def test_quality_agrees_with_etdqualitizer(save_recording, screen):
    points = [None if lost else (500, 500) for lost in np.random.default_rng(0).random(300) < 0.2]
    (analysed,) = analyse([save_recording(points)])
    recording, ours = analysed.recording, measure_quality(analysed)
    setup = ScreenConfiguration(*screen.size_mm, *screen.size_px, screen.distance_mm)

    def theirs(points_px, times_s):
        return DataQuality(*(points_px - screen.size_px / 2).T, times_s, "pixels", setup)

    measures = []
    for result in recording.info.validation.targets:
        at_target = theirs(np.array(result.gaze_px), np.arange(len(result.gaze_px)))
        accuracy = at_target.accuracy(*setup.pix_to_deg(*result.target_px - screen.size_px / 2))
        measures.append([accuracy[0], at_target.precision_RMS_S2S()[0], at_target.precision_STD()[0]])
    assert [ours.accuracy_deg, ours.precision_rms_deg, ours.precision_std_deg] == pytest.approx(
        np.mean(measures, axis=0)
    )
    whole = theirs(recording.points_px, recording.times_ms / 1000)
    assert ours.loss_percent == pytest.approx(whole.data_loss_from_invalid())
    assert ours.effective_rate_hz == pytest.approx(whole.effective_frequency()) and ours.rate_hz == pytest.approx(50)
