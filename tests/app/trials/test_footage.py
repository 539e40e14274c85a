"""Video as people have it gives the clean form's gaze."""

import subprocess

import numpy as np
import pytest

from app.offline.process import process_frames
from app.sources.feed import open_feed
from app.sources.kinds import open_source
from app.storage.recording import read_recording
from calibration.fitted import restore
from calibration.profile_file import load_profile
from calibration.validation.quality import separation_deg
from tests.systems import needs

LOSSLESS = "-c:v", "png"
PHONE = "-c:v", "libx264", "-crf", "14", "-preset", "ultrafast", "-pix_fmt", "yuv420p"
DEFAULT_QUALITY = "-c:v", "libx264", "-pix_fmt", "yuv420p"

pytestmark = needs("ffmpeg")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-loglevel", "error", *map(str, arguments)], check=True)
    return arguments[-1]


@pytest.fixture(scope="module")
def track(profile_path, network, tmp_path_factory):
    def run(video, mirrored=False):
        source = open_source(str(video))
        folder = tmp_path_factory.mktemp("out")
        calibration = restore(load_profile(profile_path), network)
        process_frames(open_feed(source, mirrored), source.camera, calibration, network, folder)
        return read_recording(folder)

    return run


@pytest.fixture(scope="module")
def clean(footage, tmp_path_factory):
    """Four looks of six frames each."""
    path = tmp_path_factory.mktemp("vidéo de Zoë") / "clean take.mov"
    return ffmpeg("-framerate", 5, "-i", footage / "test/%d.png", "-r", 30, "-frames:v", 24, *LOSSLESS, path)


@pytest.fixture(scope="module")
def expected(track, clean):
    return track(clean)


@pytest.mark.parametrize(("turn", "tag"), [("transpose=2", 270), ("transpose=1", 90), ("hflip,vflip", 180)])
def test_a_rotation_tag_changes_nothing(track, clean, expected, tmp_path, turn, tag):
    sideways = ffmpeg("-i", clean, "-vf", turn, *LOSSLESS, tmp_path / "sideways.mov")
    newer = "display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True, text=True).stdout
    tagging = (
        ("-display_rotation", tag, "-i", sideways) if newer else ("-i", sideways, "-metadata:s:v", f"rotate={tag}")
    )
    assert np.array_equal(
        track(ffmpeg(*tagging, "-c", "copy", tmp_path / "phone.mov")).points_px, expected.points_px, True
    )


def test_a_mirrored_video_changes_nothing(track, clean, expected, tmp_path):
    mirrored = ffmpeg("-i", clean, "-vf", "hflip", *LOSSLESS, tmp_path / "selfie.mov")
    assert np.array_equal(track(mirrored, mirrored=True).points_px, expected.points_px, True)


def test_a_variable_rate_changes_only_the_times(track, clean, expected, tmp_path):
    uneven = "-vf", "settb=1/1000,setpts=(N*33+N*N)/1000/TB", "-vsync", "passthrough", "-enc_time_base", "1:1000"
    found = track(ffmpeg("-i", clean, *uneven, *LOSSLESS, tmp_path / "uneven.mov"))
    assert found.times_ms == pytest.approx([33 * n + n * n for n in range(24)], abs=1.1)
    both = np.isfinite(found.raw_points_px + expected.raw_points_px)
    assert both.mean() > 0.8 and np.array_equal(found.raw_points_px[both], expected.raw_points_px[both])


def test_a_stream_with_no_timestamps_is_timed_by_its_rate(track, clean, expected, tmp_path):
    found = track(ffmpeg("-i", clean, *PHONE, tmp_path / "bare.h264"))
    assert found.times_ms == pytest.approx(expected.times_ms, abs=0.1)


@pytest.mark.parametrize("change", ["format=gray", "scale=3840:2880"], ids=["grey", "4K"])
def test_other_pixels_cost_under_half_a_degree(track, clean, expected, footage, screen, tmp_path, change):
    found = track(ffmpeg("-i", clean, "-vf", change, *PHONE, tmp_path / "other.mp4"))
    targets_px = np.loadtxt(footage / "test.csv", delimiter=",", skiprows=1)[:4, 1:]

    def error_deg(recording):
        pairs = zip(recording.points_px[5::6], targets_px, strict=True)
        return np.mean([separation_deg(*pair, screen, screen.distance_mm) for pair in pairs])

    assert error_deg(found) < error_deg(expected) + 0.5


def test_default_compression_moves_raw_points_no_more_than_the_docs_say(track, clean, expected, screen, tmp_path):
    found = track(ffmpeg("-i", clean, *DEFAULT_QUALITY, tmp_path / "compressed.mp4"))
    pairs = zip(found.raw_points_px, expected.raw_points_px, strict=True)
    shifts_deg = [separation_deg(*pair, screen, screen.distance_mm) for pair in pairs]
    assert np.mean(shifts_deg) < 1.3


def test_a_video_cut_short_gives_the_frames_that_it_has(track, clean, expected, tmp_path):
    whole = ffmpeg("-i", clean, "-c", "copy", "-movflags", "faststart", tmp_path / "cut.mov").read_bytes()
    (tmp_path / "cut.mov").write_bytes(whole[: int(len(whole) * 0.6)])
    points_px = track(tmp_path / "cut.mov").points_px
    assert 12 <= len(points_px) < 24 and np.array_equal(points_px[:12], expected.points_px[:12], True)
