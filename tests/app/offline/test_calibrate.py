"""Footage and targets that are not quite what they claim give the right profile, or no praise."""

from itertools import islice

import cv2
import numpy as np
import pytest

from app.offline.calibrate import MIRRORED, OTHER_FACE, Y_UPWARD, calibrate_footage
from app.sources.demo import DemoCamera
from app.sources.frame import Frame
from app.sources.kinds import open_footage
from app.storage.targets import TimedTargets, read_targets
from calibration.fitted import restore
from calibration.layout import CALIBRATION_TARGETS
from calibration.screen import describe_screen
from models.errors import UserError
from training.render.desk import Desk

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def targets_px(footage, screen):
    return read_targets(footage / "calibration.csv", screen)


@pytest.fixture(scope="module")
def calibrate(footage, screen, network, targets_px):
    """Gives the profile, stills of other targets that are altered alike, and what the user was told."""

    def run(alter=lambda image: image, targets_px=targets_px):
        def altered(part):
            return [frame._replace(image=alter(frame.image)) for frame in open_footage(footage / part)]

        notes = []
        profile = calibrate_footage(altered("calibration"), targets_px, screen, network, notes.append)
        return profile, altered("test"), notes

    return run


@pytest.fixture
def error_px(tracker, footage, screen):
    def measure(profile, frames):
        tracker.use(restore(profile, tracker.network).person)
        truth_px = read_targets(footage / "test.csv", screen)
        points_px = [tracker.track(frame).sample.raw_point_px for frame in frames]
        return np.median(np.linalg.norm(np.array(points_px) - list(truth_px.values()), axis=1))

    return measure


def test_mirrored_footage_is_as_good_as_any_other(calibrate, error_px):
    profile, frames, notes = calibrate(lambda image: cv2.flip(image, 1))
    assert notes == [MIRRORED]
    assert profile.validation.verdict == "good"
    assert error_px(profile, frames) < 60


def test_a_real_sitting_gets_the_same_accuracy_when_it_is_mirrored(real_data, network):
    case = real_data / "cases/dim-1"
    screen = describe_screen((1680, 1050), (470, 300))
    frames = list(islice(open_footage(case / "calibration"), 7, None, 10))
    mirrored_frames = [frame._replace(image=cv2.flip(frame.image, 1)) for frame in frames]
    all_targets_px = read_targets(case / "calibration.csv", screen)
    targets_px = {frame.number: all_targets_px[frame.number] for frame in frames}

    plain = calibrate_footage(frames, targets_px, screen, network).validation
    mirrored = calibrate_footage(mirrored_frames, targets_px, screen, network).validation
    assert mirrored.accuracy_deg == pytest.approx(plain.accuracy_deg, rel=0.35)


def test_targets_whose_y_counts_upward_are_turned_over(calibrate, error_px, targets_px):
    upward_px = {frame: np.array([x, 1080 - y]) for frame, (x, y) in targets_px.items()}
    profile, frames, notes = calibrate(targets_px=upward_px)
    assert notes == [Y_UPWARD]
    assert error_px(profile, frames) < 60


def test_a_few_targets_in_one_corner_claim_no_accuracy(calibrate, targets_px):
    corner_px = {frame: point for frame, point in targets_px.items() if point[0] < 1000 and point[1] < 600}
    profile, _, _ = calibrate(targets_px=corner_px)
    assert profile.validation.verdict == "poor"
    assert profile.validation.accuracy_deg is None
    assert "too little of the screen" in profile.validation.cause


def test_a_portrait_is_passed_over_even_if_it_is_the_larger_face(calibrate, error_px):
    other = Desk.with_person(7)
    portrait = other.film(other.scene((960, 540), np.array([0, 0, -130])), np.random.default_rng(0))[:, 160:480]
    profile, frames, notes = calibrate(lambda image: np.hstack([portrait, image, np.zeros_like(portrait)]))
    assert notes == [OTHER_FACE]
    assert error_px(profile, frames) < 90


def test_a_small_face_in_a_large_grey_frame_is_found(calibrate, error_px):
    def in_a_call(image):
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        return cv2.copyMakeBorder(grey, 300, 300, 640, 640, cv2.BORDER_CONSTANT)

    profile, frames, _ = calibrate(in_a_call)
    assert len(profile.samples) == 27
    assert error_px(profile, frames) < 90


def test_a_videos_copies_of_a_picture_count_once(footage, screen, network, targets_px):
    stills = [frame for frame in open_footage(footage / "calibration") if frame.number % 3 == 0]
    shown = [still for still in stills for _ in range(4)]
    frames = [Frame(number, 33.0 * number, still.image) for number, still in enumerate(shown)]
    late_px = {number: targets_px[still.number] for number, still in enumerate(shown) if number % 4 > 0}
    profile = calibrate_footage(frames, late_px, screen, network)
    assert len(profile.samples) == 9
    assert profile.validation.precision_deg is None


def test_targets_by_time_calibrate_as_those_by_frame_do(screen, network):
    camera = DemoCamera(paced=False)
    frames = []
    for target in CALIBRATION_TARGETS:
        camera.show_target(target)
        frames += list(islice(camera, 12, 14))
    frames = [frame._replace(number=number, time_ms=100.0 * number) for number, frame in enumerate(frames)]
    starts_ms = 200.0 * np.arange(9)
    targets = TimedTargets(starts_ms, starts_ms + 200, CALIBRATION_TARGETS * screen.size_px)
    profile = calibrate_footage(frames, targets, screen, network)
    assert len(profile.samples) >= 9
    for sample in profile.samples:
        assert sample.target_px == pytest.approx(targets.places_px[int(sample.time_ms // 200)])
    with pytest.raises(UserError, match="past the end of the source"):
        calibrate_footage(frames[:2], targets, screen, network)
