import numpy as np
import pytest

from app.storage.gaps import durations_ms, follows_on
from app.storage.recording import read_recording
from app.tracking.sample import GazeSample


def test_a_gap_is_not_a_long_look():
    assert durations_ms(np.array([0, 30, 70, 5000, 5030, 5060])).tolist() == [30, 40, 30, 30, 30, 30]


@pytest.mark.parametrize(
    ("interval_ms", "pause_ms", "is_gap"), [(33, 240, False), (33, 300, True), (200, 550, False), (200, 700, True)]
)
def test_the_log_and_the_analysis_find_the_same_gaps(start_recording, interval_ms, pause_ms, is_gap):
    times_ms = np.cumsum([0, *[interval_ms] * 9, pause_ms, *[interval_ms] * 9])
    recorder = start_recording([])
    for frame, time_ms in enumerate(times_ms):
        recorder.write(GazeSample(time_ms, frame, "no_face"))
    recorder.finish()

    recording = read_recording(recorder.folder)
    logged_ms = [event.time_ms for event in recording.events if event.event == "gap_end"]
    analysed_ms = recording.times_ms[1:][~follows_on(recording.times_ms)].tolist()
    assert logged_ms == analysed_ms == ([times_ms[10]] if is_gap else [])
