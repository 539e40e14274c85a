from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.methods import describe_methods


def test_what_varies_between_recordings_has_its_standard_deviation(save_recording):
    whole = save_recording([(5, 5)] * 10)
    half_lost = save_recording([(5, 5)] * 5 + [None] * 5)
    paragraph = describe_methods(Results(analyse([whole, half_lost])))
    assert "The mean sampling rate was 50.0 Hz. " in paragraph
    assert "Data loss, including blinks, was 25.0% (SD 35.4%). " in paragraph
    assert "Dwell time" not in paragraph
