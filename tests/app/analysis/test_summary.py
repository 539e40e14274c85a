import os

import cv2
import numpy as np
import pytest

from app.analysis.summary import lacks_summary, summarize, summarize_cut_off
from app.storage.recorder import remove_recording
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

    summarize_cut_off([unfinished])
    assert lacks_summary(recorder.folder)

    os.utime(recorder.folder / "gaze.csv", (0, 0))
    summarize_cut_off([unfinished])
    assert not lacks_summary(recorder.folder)


def test_many_finished_recordings_with_no_summaries_are_taken_for_copies(start_recording, tmp_path):
    folders = [tmp_path / name for name in "abcd"]
    for folder in folders:
        start_recording([(5, 5)] * 9, folder=folder).finish()
        os.utime(folder / "gaze.csv", (0, 0))
    summarize_cut_off(map(read_recording, folders))
    assert all(map(lacks_summary, folders))


def most_opaque_px(path):
    alphas = cv2.imread(path, cv2.IMREAD_UNCHANGED)[..., 3]
    assert alphas[0, 0] == 0
    return np.argwhere(alphas == alphas.max()).mean(axis=0)[::-1]


def test_with_no_picture_the_transparent_heatmap_is_the_screens(save_recording):
    folder = save_recording([(1500, 400)] * 50)
    assert most_opaque_px(folder / "heatmap_transparent.png") == pytest.approx((1500, 400), abs=12)
    assert not (folder / "heatmap_overlay.png").exists()


def test_the_heatmap_is_saved_over_the_picture_that_had_gaze_for_longest(start_recording):
    brief, long = "a" * 16 + ".png", "b" * 16 + ".png"
    shown = {0: ("brief", 960, 540, brief), 400: ("long", 960, 540, long)}
    recorder = start_recording([(300, 800)] * 20 + [(1500, 400)] * 60, shown=shown)
    for name, grey in ((brief, 20), (long, 200)):
        recorder.keep_picture(name, cv2.imencode(".png", np.full((540, 960, 3), grey, np.uint8))[1].tobytes())
    recorder.finish()
    overlay = summarize(recorder.folder).overlay

    assert (overlay.stimulus.name, overlay.picture_count) == ("long", 2)
    assert most_opaque_px(recorder.folder / "heatmap_transparent.png") == pytest.approx((750, 200), abs=6)
    picture = cv2.imread(recorder.folder / "heatmap_overlay.png")
    assert list(picture[800, 300]) == [200] * 3
    blue, _, red = picture[400, 1500]
    assert red > 150 > blue

    remove_recording(recorder.folder)
    assert not list(recorder.folder.glob("*.png"))


@pytest.mark.parametrize("was_cut_off", [False, True])
def test_a_recording_is_whole_without_a_transparent_heatmap_and_is_left_alone(start_recording, was_cut_off):
    recorder = start_recording([(5, 5)] * 9)
    as_cut_off = read_recording(recorder.folder)
    recorder.finish()
    folder = summarize(recorder.folder).folder
    (folder / "heatmap_transparent.png").unlink()
    os.utime(folder / "gaze.csv", (0, 0))

    summarize_cut_off([as_cut_off if was_cut_off else read_recording(folder)])
    summarize(folder)
    assert not lacks_summary(folder)
    assert not (folder / "heatmap_transparent.png").exists()
