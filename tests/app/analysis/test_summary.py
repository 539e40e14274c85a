import os

import pytest

from app.analysis.summary import lacks_summary, summarize, summarize_if_cut_off
from app.storage.recording import read_recording


def test_a_summary_says_how_long_the_recording_is_and_how_much_has_gaze(save_recording):
    summary = summarize(save_recording([(5, 5)] * 30 + [None] * 10))
    assert summary.seconds == pytest.approx(39 * 0.02)
    assert summary.tracked == 0.75


@pytest.mark.parametrize("afresh", [False, True])
def test_a_file_that_is_there_is_replaced_only_on_request(save_recording, afresh):
    path = save_recording([(5, 5)] * 9) / "blinks.csv"
    path.write_text("edited")
    summarize(path.parent, afresh)
    assert (path.read_text() != "edited") == afresh


@pytest.mark.parametrize("while_mapping_again", [False, True])
def test_a_recording_that_was_cut_off_is_summarised_once_nothing_writes_to_it(start_recording, while_mapping_again):
    recorder = start_recording([(5, 5)] * 9)
    unfinished = read_recording(recorder.folder)
    recorder.finish()
    if while_mapping_again:
        unfinished = read_recording(recorder.folder)

    summarize_if_cut_off(unfinished)
    assert lacks_summary(recorder.folder)

    os.utime(recorder.folder / "gaze.csv", (0, 0))
    summarize_if_cut_off(unfinished)
    assert not lacks_summary(recorder.folder)
