"""Plain recordings that are over an image or a video."""

import numpy as np
import pytest

from app.analysis.flags import Flag
from app.live import commands, events
from app.storage.recording import read_recording
from app.study.plain import run_over_file
from app.study.plan import Plan
from app.study.slideshow import Part
from models.errors import UserError

FRAMES = [np.full((90, 160, 3), grey, np.uint8) for grey in range(0, 200, 10)]
"""Two seconds of video."""


@pytest.fixture
def record_over(calibrated, screen, store, tmp_path):
    """Records over a file until it ends or, if it `is_stopped`, for a second. Gives what was saved."""

    def record(path, seconds=None, is_stopped=False):
        def stop_after_a_second(show, time_ms):
            if is_stopped and show.slide.part is Part.TRIAL and time_ms > show.drawn_ms + 1000:
                calibrated.handle(commands.Dismiss(ends_trials=True))

        run = run_over_file(path, seconds, screen, store)
        calibrated.record(Plan(tmp_path / "recordings", run=run, checks_between=False))
        return calibrated.wait_for(events.RecordingSaved, calibrated.presenting(stop_after_a_second))

    return record


def test_each_recording_over_an_image_is_a_whole_trial_however_it_ends(record_over, images, results_of, tmp_path):
    timed = record_over(images / "1 wide.png", seconds=1)
    stopped = record_over(images / "1 wide.png", is_stopped=True)
    assert timed.validation_after is None and stopped.validation_after is None

    results = results_of(tmp_path / "recordings")
    ((stimulus, viewings),) = results.viewings.items()
    assert stimulus.name == "1 wide.png"
    assert [viewing.trial.is_finished for viewing in viewings] == [True, True]
    assert not any(Flag.ENDED_EARLY in viewing.recording_flags for viewing in viewings)


@pytest.mark.parametrize(("seconds", "shown_ms"), [(None, 2000), (1, 1000), (60, 2000)])
def test_a_video_stops_at_its_end_or_sooner_and_is_kept(
    record_over, write_video, results_of, tmp_path, seconds, shown_ms
):
    video = write_video(tmp_path / "tea: 100%.mp4", FRAMES)
    content = video.read_bytes()
    folder = record_over(video, seconds).summary.folder
    video.unlink()

    (trial,) = read_recording(folder).info.run.trials
    assert trial.find_video(folder).parent == folder / "stimuli"
    assert trial.find_video(folder).read_bytes() == content
    (shown,) = results_of(folder).trials
    assert shown.viewing.length_ms == pytest.approx(shown_ms, abs=150)


@pytest.mark.parametrize("name", ["notes.png", "notes.mp4"])
def test_a_file_that_cannot_be_shown_is_named(screen, store, tmp_path, name):
    (tmp_path / name).write_text("Not a picture")
    with pytest.raises(UserError, match=f"The file .*{name} is "):
        run_over_file(tmp_path / name, None, screen, store)
