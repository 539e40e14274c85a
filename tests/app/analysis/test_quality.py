import numpy as np
import pytest
from ETDQualitizer import DataQuality, ScreenConfiguration

from app.analysis.quality import measure_quality
from app.analysis.viewings import analyse


def test_quality_agrees_with_etdqualitizer(save_recording, screen):
    is_lost = np.random.default_rng(0).random(300) < 0.2
    (analysed,) = analyse([save_recording([None if lost else (500, 500) for lost in is_lost])])
    recording = analysed.recording
    ours = measure_quality(analysed)

    setup = ScreenConfiguration(*screen.size_mm, *screen.size_px, screen.distance_mm)
    centre_px = screen.size_px / 2

    def theirs(points_px, times_s):
        x_px, y_px = (points_px - centre_px).T
        return DataQuality(x_px, y_px, times_s, "pixels", setup)

    at_targets = []
    for target in recording.info.validation.targets:
        at_target = theirs(np.array(target.gaze_px), np.arange(len(target.gaze_px)))
        target_deg = setup.pix_to_deg(*(target.target_px - centre_px))
        # Each of their measures gives both axes together first.
        measures = at_target.accuracy(*target_deg), at_target.precision_RMS_S2S(), at_target.precision_STD()
        at_targets.append([measure[0] for measure in measures])
    accuracy_deg, rms_deg, std_deg = np.mean(at_targets, axis=0)
    assert ours.accuracy_deg == pytest.approx(accuracy_deg)
    assert ours.precision_rms_deg == pytest.approx(rms_deg)
    assert ours.precision_std_deg == pytest.approx(std_deg)

    whole = theirs(recording.points_px, recording.times_ms / 1000)
    assert ours.loss_percent == pytest.approx(whole.data_loss_from_invalid())
    assert ours.effective_rate_hz == pytest.approx(whole.effective_frequency())
    assert ours.rate_hz == pytest.approx(50)


def test_a_gap_counts_towards_the_length_but_is_not_loss(save_recording):
    (analysed,) = analyse([save_recording([(500, 500)] * 50)])
    analysed.recording.times_ms[25:] += 3000
    quality = measure_quality(analysed)
    assert quality.seconds == pytest.approx(4)
    assert quality.gaps_s == pytest.approx(3)
    assert quality.loss_percent == 0
