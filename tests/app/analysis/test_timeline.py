from app.analysis.timeline import time_events
from app.storage.event_log import LoggedEvent


def test_what_is_shown_lasts_until_the_screen_changes_or_the_recording_ends():
    events = [
        LoggedEvent(0, "cross"),
        LoggedEvent(100, "stimulus"),
        LoggedEvent(150, "marker"),
        LoggedEvent(400, "stimulus_end"),
        LoggedEvent(500, "stimulus"),
    ]
    timed = time_events(events, recording_end_ms=900)
    assert [each.duration_ms for each in timed] == [100, 300, 0, 0, 400]


def test_an_image_logged_after_the_last_sample_lasts_no_time():
    (timed,) = time_events([LoggedEvent(950, "stimulus")], recording_end_ms=900)
    assert timed.duration_ms == 0
