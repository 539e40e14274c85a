from contextlib import closing
from unittest.mock import patch

import numpy as np
import pytest

from app.sources.frame import Frame
from app.tracking.follower import FaceFollower
from models.landmarks import Landmarker


@pytest.fixture(scope="module")
def image(desk):
    return desk.film(desk.scene(np.array([960, 540])), np.random.default_rng(0))


@pytest.fixture
def landmarker():
    with closing(Landmarker()) as real, patch.object(real, "follow", wraps=real.follow):
        yield real


@pytest.mark.parametrize("rate_hz, measured", [(60, 2), (30, 4), (15, 6), (10, 12)])
def test_a_still_face_is_measured_at_least_ten_times_a_second_or_in_every_frame(landmarker, image, rate_hz, measured):
    follower = FaceFollower(landmarker)
    for number in range(1 + 12):
        assert follower.follow(Frame(number, 1000 * number / rate_hz, image))
    assert landmarker.follow.call_count == measured


def test_landmarks_are_not_carried_over_a_change_of_face_or_of_clock(landmarker, image):
    follower = FaceFollower(landmarker)
    for number in range(2):
        follower.follow(Frame(number, 1000 + number, image))
    follower.switch_to(next(follower.search(Frame(1, 1001, image))))
    follower.follow(Frame(2, 1002, image))
    follower.follow(Frame(0, 0, image))
    assert landmarker.follow.call_count == 3


def test_the_frames_that_calibrate_are_all_measured(landmarker, image):
    follower = FaceFollower(landmarker)
    for number in range(1 + 6):
        follower.follow_nearest(Frame(number, 1000 * number / 30, image), calibrates=True)
    assert landmarker.follow.call_count == 6


def test_with_any_face_a_lone_participant_has_the_same_landmarks_as_without(tracker, adapted_person, desk):
    rng = np.random.default_rng(0)
    scene = desk.scene(np.array([960, 540]))
    frames = [Frame(number, 1000 * number / 30, desk.film(scene, rng)) for number in range(20)]

    def find_landmarks_px(**options):
        tracker.use(adapted_person.copy())
        return np.array([tracker.track(frame, **options).face.landmarks_px for frame in frames])

    usual_px = find_landmarks_px()
    assert np.array_equal(find_landmarks_px(any_face=True), usual_px)
    assert not np.array_equal(find_landmarks_px(calibrates=True), usual_px)
