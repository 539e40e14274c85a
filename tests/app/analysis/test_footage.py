"""Videos, screenshots and stretches: which picture lies under whose gaze."""

from contextlib import closing
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from app.analysis.pictures import whole_of
from app.analysis.replay import make_replays
from app.analysis.video_reader import VideoReader
from app.storage.stretches import Stretch

LEFT = 400, 400
RIGHT = 1400, 400


def grey(level):
    return cv2.imencode(".png", np.full((18, 32, 3), level, np.uint8))[1].tobytes()


def grey_at(replay, time_ms):
    with closing(replay.backdrop):
        return replay.backdrop.picture(time_ms, whole_of(replay.stimulus), (16, 9)).mean()


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx"), ("a.avi", "mpeg4"), ("a.mpg", "mpeg2video")]
)
def test_a_video_gives_the_frame_of_any_time_in_any_order(tmp_path, name, codec):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, Fraction(25), {"g": "30", "b": "2M"})
        stream.cctx.width, stream.cctx.height = 160, 32
        for number in range(250):
            bits = np.repeat(255 * np.unpackbits(np.uint8(number)), 20)
            frame = av.VideoFrame.from_ndarray(np.tile(bits, (32, 1)), "gray")
            container.mux(stream.encode(frame.reformat(format="yuv420p")))
        container.mux(stream.encode())

    with closing(VideoReader(tmp_path / name)) as reader:
        for time_ms in [0, 39, 40, *np.random.default_rng(0).uniform(0, 10_000, 20), 60_000, 10]:
            shown = np.packbits(reader.frame_at(time_ms, (160, 32))[16, 10::20, 0] > 127)[0]
            slack = 1 if name == "a.mpg" else 0  # That format has a time for only some of its frames.
            assert int(shown) == pytest.approx(min(time_ms // 40, 249), abs=slack)


@pytest.fixture
def desktop_study(record, tmp_path):
    """Two people's screenshots, as version 0.2.0 logged them. Each looks left for 2 s and then right."""
    for name, first_level in (("Ann", 10), ("Bo", 110)):
        shown = {1000 * n: (f"{name}, screenshot {n + 1}", 1920, 1080, f"{name}{n}.png") for n in range(4)}
        pictures = {f"{name}{n}.png": grey(first_level + 20 * n) for n in range(4)}
        record(tmp_path / name, name, [LEFT] * 100 + [RIGHT] * 100, shown, pictures)
    return tmp_path


def test_screenshots_play_as_each_persons_own_screen_and_are_not_listed(desktop_study, results_of):
    results = results_of(desktop_study)
    (screen,) = results.presented
    anns, bos = make_replays(results, screen)
    assert [viewing.participant for viewing in bos.viewings] == ["Bo"]
    assert [grey_at(anns, 0), grey_at(anns, 2500), grey_at(bos, 3999)] == [10, 50, 170]


def test_a_screenshot_that_has_an_area_keeps_its_results(desktop_study, results_of):
    rows = [f'"Ann, screenshot 2",Menu,{corner}' for corner in ("0,0", "900,900")]
    (desktop_study / "areas.csv").write_text("\n".join(["stimulus,area,x_px,y_px", *rows]))
    results = results_of(desktop_study)
    screenshot, _ = results.presented
    assert [each.dwell_ms for each in results.area_results(screenshot)] == [1000]


def test_stretches_of_one_name_pool_on_the_first_ones_picture(desktop_study, results_of):
    (desktop_study / "Ann/stretches.csv").write_text("name,start_ms,end_ms\nCheckout,1000,1800\n")
    (desktop_study / "Bo/stretches.csv").write_text("Name;Start ms;End ms\r\ncheckout;3000;9000\r\n")
    (desktop_study / "areas.csv").write_text("stimulus,area,x_px,y_px\nCheckout,Pay,1000,0\nCheckout,Pay,1900,900\n")
    results = results_of(desktop_study)
    (checkout,) = results.stretches
    (replay,) = make_replays(results, checkout)
    assert grey_at(replay, 0) == grey_at(replay, 900) == 30
    measured = [(each.participant, each.shown_ms, each.dwell_ms) for each in results.area_results(checkout)]
    assert measured == [("Ann", 800, 0), ("Bo", 1000, 1000)]


def test_marking_a_stretch_cuts_others_again_only_if_it_renames_theirs(desktop_study, results_of):
    (desktop_study / "Bo/stretches.csv").write_text("name,start_ms,end_ms\ncheckout,1000,1800\n")
    results = results_of(desktop_study)
    ann, bo = results.analysed
    bos_trials = results.everyone.trials_of(bo)

    apart = results.with_stretches(ann.recording._replace(stretches=(Stretch("Search", 0, 900),)))
    assert {stimulus.name for stimulus in apart.stretches} == {"Search", "checkout"}
    assert apart.everyone.trials_of(bo) is bos_trials

    pooled = apart.with_stretches(ann.recording._replace(stretches=(Stretch("Checkout", 0, 900),)))
    (checkout,) = pooled.stretches
    assert (checkout.name, len(pooled.viewings[checkout])) == ("Checkout", 2)


def test_a_bad_stretch_is_named_and_its_recording_still_counts(desktop_study, results_of):
    (desktop_study / "Ann/stretches.csv").write_text("name,start_ms,end_ms\nCheckout,1800,1000\n")
    results = results_of(desktop_study)
    assert results.participants == ["Ann", "Bo"]
    assert any(note.startswith("Ann has no stretches. Line 2") for note in results.notes())
