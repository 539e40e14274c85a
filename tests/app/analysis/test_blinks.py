from app.analysis.blinks import find_blinks
from app.storage.recording import read_recording

OPEN = [(500, 500)] * 20


def test_a_blink_is_timed(save_recording):
    folder = save_recording(OPEN + [None] * 6 + OPEN)
    blinks = find_blinks(read_recording(folder))
    assert blinks.start_ms.tolist() == [400]
    assert blinks.duration_ms.tolist() == [120]
    assert (folder / "blinks.csv").read_text() == "start_ms,duration_ms\n400,120\n"


def test_the_frame_lost_to_a_glance_down_is_no_blink(save_recording):
    folder = save_recording([(500, 100)] * 9 + [None] + [(500, 1000)] * 9, interval_ms=33)
    assert len(find_blinks(read_recording(folder))) == 0


def test_no_blink_spans_a_gap(save_recording):
    recording = read_recording(save_recording(OPEN + [None] * 8))
    recording.times_ms[24:] += 1000
    assert find_blinks(recording).duration_ms.tolist() == [80, 80]
