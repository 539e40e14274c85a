"""The picture is no longer what it was in the calibration: mirrored, masked, dim or compressed."""

import subprocess

import cv2
import numpy as np
import pytest
from scipy.ndimage import find_objects, label

from app.sources.frame import Frame
from app.sources.kinds import open_footage
from app.tracking.changes import ChangeTally
from app.tracking.guidance import advise
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from calibration.screen import describe_screen
from training.evaluate.reported import dimming

pytestmark = pytest.mark.slow

MASK_OUTLINE = [234, 132, 172, 150, 152, 379, 397, 361, 454, 346, 6, 117]


@pytest.fixture
def stills(tracker, adapted_person, footage):
    """Twelve of the calibrated person."""
    tracker.use(adapted_person)
    return list(open_footage(footage / "test"))


def mirrored(frame):
    return frame._replace(image=cv2.flip(frame.image, 1))


def test_mirrored_stills_give_the_same_points(tracker, stills):
    expected_px = [tracker.track(frame).sample.raw_point_px for frame in stills]
    assert not tracker.is_flipping
    tracker.use(tracker.person)
    points_px = [tracker.track(mirrored(frame)).sample.raw_point_px for frame in stills]
    assert tracker.is_flipping
    assert np.linalg.norm(np.subtract(points_px, expected_px), axis=1).max() < 30


def test_a_camera_that_starts_to_mirror_is_followed(tracker, stills):
    before = [Frame(number, 33.0 * number, stills[0].image) for number in range(40)]
    after = [mirrored(Frame(number, 33.0 * number, stills[0].image)) for number in range(40, 70)]
    samples = [tracker.track(frame).sample for frame in before + after]
    assert tracker.is_flipping
    points_px = [sample.raw_point_px for sample in samples if sample.state == "tracked"]
    assert samples[-1].state == "tracked"
    assert np.linalg.norm(points_px[-1] - points_px[39]) < 30


def test_a_mask_lowers_the_confidence_and_is_named(tracker, stills):
    def masked(result):
        outline_px = result.face.landmarks_px[MASK_OUTLINE, :2].astype(np.int32)
        return result.frame._replace(image=cv2.fillPoly(result.frame.image.copy(), [outline_px], (60, 40, 30)))

    bare = [tracker.track(frame) for frame in stills]
    covered = [tracker.track(masked(result), any_face=True) for result in bare]
    assert median_confidence(covered) < 0.6 * median_confidence(bare)
    assert "cover part of your face" in advise(covered[0])
    assert "mask" in describe_changes(covered)
    assert describe_changes(bare) == ""


def median_confidence(results):
    return np.median([result.sample.confidence for result in results if result.sample.state == "tracked"])


def describe_changes(results):
    tally = ChangeTally()
    for result in results:
        tally.add(result.sample)
    return " ".join(tally.describe())


def test_real_blinks_are_still_blinks_in_dim_light_and_after_compression(real_data, tracker, tmp_path):
    video = real_data / "video/pursuit.mp4"
    targets_px = np.loadtxt(video.with_suffix(".csv"), delimiter=",", skiprows=1)[:, 1:]
    samples = []
    clean = []
    for frame in open_footage(video):
        if frame.number < 594 and frame.number % 6 == 0:
            samples.append(
                CalibrationSample(0, targets_px[frame.number], tracker.find_face(frame._replace(still=True)))
            )
        elif frame.number >= 990:
            clean.append(frame)
    person = PersonModel(samples, describe_screen((2560, 1440), (613, 366)), tracker.network)
    person.adapt_network()
    encode = "-vf", "trim=start_frame=990,setpts=PTS-STARTPTS", "-c:v", "libx264", "-crf", "28"
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", video, *encode, tmp_path / "compressed.mp4"], check=True)
    dim = dimming()

    def track(frames):
        tracker.use(person)
        return [tracker.track(frame) for frame in frames]

    def blinking(results):
        return np.array([result.sample.state == "blink" for result in results])

    shut = blinking(track(clean))
    dimmed = track(frame._replace(image=dim(frame.image)) for frame in clean)
    assert shut.sum() > 30
    assert blinking(dimmed)[shut].mean() > 0.55
    # How many of a blink's last frames are found depends on the encoder's noise, and so on the processor.
    shut_when_compressed = blinking(track(open_footage(tmp_path / "compressed.mp4")))
    each_blink = find_objects(label(shut)[0])
    assert all(shut_when_compressed[frames].sum() >= 2 for frames in each_blink)
    assert shut_when_compressed[shut].mean() > 0.55
    assert "harder to read" in describe_changes(dimmed)
