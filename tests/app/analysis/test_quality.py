from datetime import UTC, datetime

import numpy as np
import pytest
from ETDQualitizer import DataQuality, ScreenConfiguration

from app.analysis.accuracy import accuracy_of
from app.analysis.quality import measure_quality
from app.analysis.readable import quality_table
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
    offsets_deg = [target.accuracy_deg for target in accuracy_of(recording.info).measure_targets()]
    assert np.mean(offsets_deg) == pytest.approx(accuracy_deg)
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


@pytest.mark.parametrize("accuracy_deg", [3.21, None])
def test_the_accuracy_is_the_stored_one_with_its_date_and_age(record, results_of, tmp_path, accuracy_deg):
    started = datetime(2027, 1, 4, 10, 30, tzinfo=UTC)
    folder = record(tmp_path / "Ann", started=started, validation={"accuracy_deg": accuracy_deg})
    (quality,) = results_of(folder).qualities
    assert (quality.accuracy_deg, quality.earlier_accuracy_deg) == (accuracy_deg, None)
    assert quality.accuracy_measured == "2027-01-04T10:25:00+00:00"
    assert quality.accuracy_age_h == pytest.approx(5 / 60)


def test_an_old_accuracy_has_a_column_of_its_own(record, results_of, tmp_path):
    (quality,) = results_of(record(tmp_path / "Ann", validation={"model_sha256": "other weights"})).qualities
    assert (quality.accuracy_deg, quality.precision_rms_deg, quality.earlier_accuracy_deg) == (None, None, 1.0)
    assert quality.flags == "old accuracy"


@pytest.mark.parametrize("torn_bytes", [0, 30])
def test_rows_that_are_gone_from_the_gaze_file_are_loss(record, results_of, tmp_path, torn_bytes):
    path = record(tmp_path / "Ann", points=[(400, 400)] * 100) / "gaze.csv"
    header, *rows = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([header, *rows[:60], rows[60][:torn_bytes]]))
    (quality,) = results_of(path.parent).qualities
    assert (quality.loss_percent, quality.seconds) == pytest.approx((40, 2))
    assert quality.flags == "heavy loss; samples missing"


def test_a_column_for_people_has_the_same_decimals_throughout(record, tmp_path):
    (analysed,) = analyse([record(tmp_path / "Ann")])
    qualities = []
    for rate_hz in range(20, 40):  # Rounding leaves some of these with gaps just under zero.
        analysed.recording.times_ms[:] = np.arange(50) * 1000 / rate_hz + 0.1
        qualities.append(measure_quality(analysed))
    table = quality_table(qualities)
    assert {row[table.header.index("Gaps, s")] for row in table.rows} == {"0.0"}


def test_a_videos_copies_do_not_raise_the_effective_rate(record, tmp_path):
    each_twice = [(400 + number // 2, 400) for number in range(100)]
    (analysed,) = analyse([record(tmp_path / "video", points=each_twice, clock="video")])
    quality = measure_quality(analysed)
    assert quality.rate_hz == pytest.approx(50)
    assert quality.effective_rate_hz == pytest.approx(25)
    assert quality.loss_percent == 0
