from datetime import UTC, datetime

import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.methods.paragraph import describe_methods

STARTED = datetime(2027, 1, 25, 10, tzinfo=UTC)


@pytest.fixture
def methods(record, results_of, tmp_path):
    """Gives the paragraph for a recording with each of some validations."""

    def describe(*validations, **changes):
        for number, validation in enumerate(validations):
            record(tmp_path / str(number), str(number), validation=validation, started=STARTED, **changes)
        return describe_methods(results_of(tmp_path))

    return describe


def test_what_varies_between_recordings_has_its_standard_deviation(save_recording):
    whole = save_recording([(5, 5)] * 10)
    half_lost = save_recording([(5, 5)] * 5 + [None] * 5)
    paragraph = describe_methods(Results(analyse([whole, half_lost])))
    assert "The mean sampling rate was 50.0 Hz. " in paragraph
    assert "Data loss, including blinks, was 25.0% (SD 35.4%). " in paragraph
    assert "Dwell time" not in paragraph


def test_the_accuracy_has_its_measure_date_and_age(methods):
    assert (
        "After calibration, accuracy was 1.00°, as the mean offset of gaze at targets not used for calibration. "
        "It was measured on 2027-01-25, 5 min before the recording began. Precision"
    ) in methods({})


def test_different_measures_and_unknown_figures_are_not_averaged_together(methods):
    left_out = {"method": "targets left out", "accuracy_deg": 3.0}
    from_0_2_0 = {"method": "targets left out", "accuracy_deg": 2.0, "measured": None, "model_sha256": None}
    paragraph = methods(left_out, from_0_2_0, {"accuracy_deg": None})
    assert "in 1 of the 3 recordings was 3.00°, as the median error of single samples with each" in paragraph
    assert "in 1 of the 3 recordings was 2.00°, as the mean offset of gaze with each" in paragraph
    assert "in 1 of the 3 recordings could not be measured." in paragraph
    assert "When it was measured is not known for 1 of those recordings." in paragraph


@pytest.mark.parametrize(
    ("validation", "when"),
    [
        ({"measured": datetime(2027, 1, 4, 10, tzinfo=UTC)}, "on 2027-01-04, 21 days before"),
        ({"model_sha256": "other weights"}, "on 2027-01-25, 5 min before"),
    ],
)
def test_an_old_accuracy_is_not_given_as_the_recordings(methods, validation, when):
    paragraph = methods(validation)
    assert "Accuracy during the recording is unknown." in paragraph
    assert f"it was 1.00°. It was measured {when}" in paragraph
    assert "After calibration" not in paragraph


def test_the_dates_of_footage_are_said_to_be_those_of_processing(methods):
    assert "times of processing and not of filming" in methods({}, clock="video")
