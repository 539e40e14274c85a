"""Footage that is damaged, resized, repeated or frozen gives the right gaze or a gap, and the summary says which."""

import subprocess
from typing import get_args

import cv2
import numpy as np
import pandas as pd
import pytest

from app.analysis.losses import CAUSES, describe_losses
from app.live import commands
from app.offline.process import process_frames
from app.sources.demo import DemoCamera
from app.sources.feed import open_feed
from app.sources.frame import CameraInfo, Frame
from app.sources.kinds import open_footage
from app.storage.recorder import Recorder
from app.streams.hub import Streams
from app.tracking.gate import FrameGate
from app.tracking.repeats import RepeatFinder
from app.tracking.sample import GazeSample, State
from calibration.fitted import restore
from calibration.person import PersonModel
from calibration.profile_file import save_profile
from models.errors import UserError
from tests.systems import needs

pytestmark = [pytest.mark.slow, needs("ffmpeg")]


@pytest.fixture(scope="module")
def pictures():
    """Three seconds of the demo's person, as a camera of 10 Hz would take them."""
    camera = DemoCamera(paced=False)
    return [camera.read().image for _ in range(90)][::3]


@pytest.fixture(scope="module")
def process(demo_profile, network, tmp_path_factory):
    """Gives the summary and the rows."""

    def run(path):
        source = open_footage(path)
        summary = process_frames(
            open_feed(source), source.camera, restore(demo_profile, network), network, tmp_path_factory.mktemp("out")
        )
        return summary, pd.read_csv(summary.folder / "gaze.csv")

    return run


def as_jpegs(images):
    return [cv2.imencode(".jpg", image)[1].tobytes() for image in images]


def film(path, images, rate_hz=10, encoding=("-c:v", "copy")):
    """`images` are JPEG files' bytes."""
    line = "ffmpeg", "-v", "error", "-f", "mjpeg", "-framerate", str(rate_hz), "-i", "-", *encoding, path
    subprocess.run(line, input=b"".join(images), check=True)
    return path


def points(rows):
    return rows[["raw_x_px", "raw_y_px"]].to_numpy()


def fixations(summary):
    return pd.read_csv(summary.folder / "fixations.csv").to_numpy()


@pytest.fixture(scope="module")
def clean(process, pictures, tmp_path_factory):
    return process(film(tmp_path_factory.mktemp("clean") / "a.avi", as_jpegs(pictures)))


def test_each_lost_frame_keeps_its_row_and_is_counted_by_its_cause(process, pictures, clean, tmp_path):
    images = pictures[:14]
    images[0] = images[0][60:-60]
    images[5:8] = [cv2.resize(image, None, fx=1.5, fy=1.5) for image in images[5:8]]
    images[9:11] = [image[60:-60] for image in images[9:11]]
    images[12] = np.zeros_like(images[12])
    jpegs = as_jpegs(images)
    path = film(tmp_path / "a.avi", jpegs)
    path.write_bytes(path.read_bytes().replace(jpegs[3], bytes(len(jpegs[3]))))

    summary, rows = process(path)
    lost = rows[rows.state != "tracked"]
    assert list(rows.frame) == list(range(14)) and list(rows.time_ms) == list(range(0, 1400, 100))
    assert dict(zip(lost.frame, lost.state, strict=True)) == {
        0: "wrong_shape",
        3: "unreadable",
        9: "wrong_shape",
        10: "wrong_shape",
        12: "no_face",
    }
    assert np.nanmax(np.linalg.norm(points(rows) - points(clean[1])[:14], axis=1)) < 70
    assert summary.losses == (
        "No gaze in 5 of 14 frames: 3 of another shape than the profile's (wrong_shape), "
        "1 too damaged to read (unreadable), 1 with no face found (no_face).",
    )


def test_a_video_that_never_has_the_profiles_shape_is_refused_for_that(process, pictures, tmp_path):
    with pytest.raises(UserError, match="these are 640×360"):
        process(film(tmp_path / "a.avi", as_jpegs([pictures[0][60:-60]] * 3)))


def test_exact_repeats_change_neither_the_gaze_nor_the_fixations(process, pictures, clean, tmp_path):
    clean_summary, clean_rows = clean
    summary, rows = process(film(tmp_path / "a.avi", as_jpegs(np.repeat(pictures, 3, axis=0)), 30))
    assert list(rows.repeated) == [0, 1, 1] * 30
    assert np.array_equal(points(rows), np.repeat(points(clean_rows), 3, axis=0), equal_nan=True)
    assert len(fixations(summary)) > 1
    assert fixations(summary) == pytest.approx(fixations(clean_summary), abs=0.11)
    assert summary.losses[-1] == "No new gaze in 60 of 90 frames, which repeat the picture before."


def test_a_frozen_face_is_a_gap_though_it_is_compressed_and_a_clock_ticks_beside_it(process, pictures, tmp_path):
    images = [image.copy() for image in [*pictures[:10], *[pictures[9]] * 20, *pictures[25:]]]
    for number, image in enumerate(images):
        cv2.putText(image, str(number), (10, 60), cv2.FONT_HERSHEY_SIMPLEX, 2, (255, 255, 255), 4)
    encoding = "-c:v", "libx264", "-preset", "ultrafast", "-g", "20"
    summary, rows = process(film(tmp_path / "a.mp4", as_jpegs(images), encoding=encoding))
    assert set(rows.state[23:30]) == {"frozen"} and rows.x_px[23:30].isna().all()
    assert not rows.repeated[:10].any()
    assert set(rows.state[30:]) == {"tracked"}
    assert "in which the picture stood still (frozen)" in summary.losses[0]


def test_a_face_to_one_side_is_not_taken_for_frozen_when_the_tracker_flips_it(tracker, demo_profile, pictures):
    tracker.use(PersonModel(demo_profile.samples, demo_profile.screen, tracker.network))
    tracker._finder.mirror.is_flipping = True
    gate = FrameGate(tracker, CameraInfo(clock="video"))
    for number, picture in enumerate(pictures[:3]):
        image = np.roll(picture, 170, axis=1)
        image[:, :320] = 90
        sample = gate.track(Frame(number, 100 * number, cv2.flip(image, 1)), any_face=True).sample
        assert (sample.state, sample.repeated) == ("tracked", False)


def test_a_real_videos_repeats_are_found_through_compression_and_its_own_frames_are_not(real_data, tracker, tmp_path):
    def repeats(path):
        finder = RepeatFinder()
        frames = list(open_feed(open_footage(path), seconds=4))
        landmarks_px = tracker.find_face(frames[0]._replace(still=True)).landmarks_px
        found = []
        for frame in frames:
            found.append(finder.judge(frame) != "new")
            if not found[-1]:
                finder.hold(frame, landmarks_px)
        return np.array(found[30:120])

    video = real_data / "video/pursuit.mp4"
    halved = "-t", "4", "-vf", "fps=15,fps=30", "-preset", "ultrafast", "-crf", "18"
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *halved, tmp_path / "a.mp4"], check=True)
    assert repeats(tmp_path / "a.mp4")[1::2].mean() > 0.8
    assert repeats(video).mean() < 0.02


def test_a_files_repeats_and_damage_are_not_streamed_as_gaze(sit_down, demo_profile, pictures, tmp_path):
    path = tmp_path / "demo.gazeprofile"
    save_profile(demo_profile, path)
    streams = Streams()
    sent = []
    streams.publish = lambda sample, *_: sent.append((sample.frame, sample.state))
    sitting = sit_down(
        open_footage(film(tmp_path / "a.avi", as_jpegs([pictures[0]] * 2 + [pictures[1]]))), streams=streams
    )
    sitting.handle(commands.LoadProfile(path))
    sitting.run(3)
    sitting.session.step(Frame(3, 300, pictures[0]).as_unreadable())
    assert sent == [(0, "tracked"), (2, "tracked"), (3, "unreadable")]


def test_every_state_without_gaze_has_its_words():
    assert set(CAUSES) == set(get_args(State)) - {"tracked"}


def test_a_cameras_dropped_frames_and_gaps_are_told_too(demo_profile, network, tmp_path):
    recorder = Recorder(tmp_path, demo_profile, network, CameraInfo())
    for frame, time_ms, state in (7, 0, "tracked"), (8, 33, "other_face"), (11, 133, "tracked"), (12, 2133, "tracked"):
        recorder.write(GazeSample(time_ms, frame, state))
    recorder.finish()
    assert describe_losses(recorder.tally) == (
        "No gaze in 1 of 4 frames: 1 with a face unlike the profile's (other_face).",
        "The computer had no time for 2 of the camera's 6 frames.",
        "No frames were tracked for 2.0 s, in gaps that events.csv lists.",
    )
