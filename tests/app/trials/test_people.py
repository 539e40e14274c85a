"""Other faces, absences, and calibrations that nobody followed."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from app.live import commands, events
from app.routines.drift import DRIFT_CHECK
from app.sources.frame import Frame
from app.sources.kinds import open_footage
from calibration.layout import CALIBRATION_TARGETS
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from models.errors import UserError
from training.render.desk import Desk

pytestmark = pytest.mark.slow

OWN_PX, OTHERS_PX = np.array([400, 300]), np.array([1600, 900])


@pytest.fixture
def play(tracker, adapted_person):
    """The last sample of each stretch of video, and all the samples."""
    tracker.use(adapted_person)

    def run(*images):
        frames = (Frame(n, 33.0 * n, image) for n, image in enumerate(np.repeat(images, 4, axis=0)))
        samples = [tracker.track(frame).sample for frame in frames]
        assert all(np.linalg.norm(s.raw_point_px - OWN_PX) < 350 for s in samples if s.state == "tracked")
        return [sample.state for sample in samples[3::4]]

    return run


def film(desk, target_px, across_mm=0):
    return desk.film(desk.scene(target_px, np.array([across_mm, 0, 0])), np.random.default_rng(0))


@pytest.mark.parametrize("stranger", [7, 12, 13, 14])
def test_a_stranger_is_never_taken_for_the_participant(play, desk, stranger):
    other = replace(desk, person=Desk.with_person(stranger).person)
    own, swapped, beside = film(desk, OWN_PX), film(other, OTHERS_PX), film(other, OTHERS_PX, 195)
    empty, both = np.broadcast_to(own[:, :1], own.shape), np.hstack([own[:, :440], beside[:, 440:]])
    assert play(own, both, beside, both, empty, swapped, empty, own, swapped, own) == [
        *("tracked", "tracked", "other_face", "tracked", "no_face", "other_face", "no_face"),
        *("tracked", "other_face", "tracked"),
    ]


def test_a_strangers_stills_are_not_tracked_even_among_the_participants(tracker, samples, screen, desk, footage):
    tracker.use(PersonModel(samples["calibration"], screen, tracker.network))
    others = [film(replace(desk, person=Desk.with_person(stranger).person), OTHERS_PX) for stranger in (7, 12, 13)]
    strangers = [Frame(0, 0, image, still=True) for image in others]
    own = list(open_footage(footage / "test"))
    states = [tracker.track(frame).sample.state for frame in strangers + own + strangers]
    assert states == ["other_face"] * 3 + ["tracked"] * 12 + ["other_face"] * 3


def test_shut_eyes_are_a_blink_and_no_way_in_for_a_stranger(play, desk):
    other = replace(desk, person=Desk.with_person(12).person)
    shut, others_shut = (each.film(each.scene(OWN_PX, shut=1), np.random.default_rng(0)) for each in (desk, other))
    own = film(desk, OWN_PX)
    assert play(own, *[shut] * 5, own) == ["tracked", *["blink"] * 5, "tracked"]
    assert play(own, others_shut, film(other, OTHERS_PX))[-1] == "other_face"


@pytest.mark.parametrize("eye", [0, 1])
def test_a_hand_over_one_eye_keeps_the_participant(play, desk, eye):
    x, y, depth = desk.camera.matrix @ desk.scene(OWN_PX).eye_centre_mm(eye)
    own = film(desk, OWN_PX)
    covered = cv2.circle(
        own.copy(), (int(x / depth), int(y / depth)), 28, own[int(y / depth) + 30, int(x / depth)].tolist(), -1
    )
    assert play(own, covered, covered, own) == ["tracked"] * 4


@pytest.mark.parametrize(
    ("own", "later", "others"), [("dim-1", "dim-3", ["far", "glasses"]), ("far", "far", ["dim-2", "head-turning"])]
)
def test_real_people_are_told_apart_after_every_absence(real_data, tracker, screen, own, later, others):
    def frames(case, part):
        return list(open_footage(real_data / "cases" / case / part))

    targets_px = np.loadtxt(real_data / "cases" / own / "calibration.csv", delimiter=",", skiprows=1)[:, 1:]
    samples = [
        CalibrationSample(0, targets_px[frame.number], seen)
        for frame in frames(own, "calibration")[::3]
        if (seen := tracker.find_face(frame))
    ]
    tracker.use(PersonModel(samples, screen, tracker.network))
    time_ms = 0
    for case in (later, *others):
        refused = []
        for frame in frames(case, "test")[::4][:10]:
            tracker.track(Frame(0, time_ms := time_ms + 1000, np.zeros_like(frame.image)))
            refused.append(tracker.track(Frame(1, time_ms + 33, frame.image)).sample.state in ("other_face", "no_face"))
        assert refused == [case != later] * len(refused)


@pytest.mark.parametrize("still", [True, False], ids=["stills", "video"])
def test_a_real_person_is_still_themselves_37_minutes_later(real_data, tracker, screen, still):
    case = real_data / "cases/head-turning-later"
    targets_px = np.loadtxt(case / "calibration.csv", delimiter=",", skiprows=1)[:, 1:]
    faces = map(tracker.find_face, open_footage(case / "calibration"))
    samples = [CalibrationSample(0, target_px, face) for target_px, face in zip(targets_px, faces, strict=True) if face]
    tracker.use(PersonModel(samples, screen, tracker.network))
    frames = [frame._replace(still=still) for frame in islice(open_footage(case / "test"), 60)]
    assert "other_face" not in [tracker.track(frame).sample.state for frame in frames]
    assert not tracker.is_flipping


def test_a_real_face_in_a_grey_video_is_found_from_the_first_frame(real_data, tracker):
    for frame in islice(open_footage(real_data / "video/pursuit.mp4"), 5):
        grey = cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
        assert tracker.find_face(frame._replace(image=cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)))


def test_a_small_real_face_is_found_in_every_grey_still(real_data, tracker):
    for frame in islice(open_footage(real_data / "cases/far-smaller/test"), 12, 18):
        grey = cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
        assert tracker.find_face(frame._replace(image=cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)))


def test_a_drift_check_vouches_for_a_face_that_has_changed(calibrated, tracker):
    tracker.person.face_matcher._threshold = 2
    assert calibrated.run(2)[-1].state == "other_face"
    calibrated.handle(commands.RunCheck(DRIFT_CHECK))
    calibrated.wait_for(events.Checked)
    assert calibrated.run(3)[-1].state == "tracked"


CONDUCT = {
    "stared": lambda target, rng: CALIBRATION_TARGETS[0],
    "looked elsewhere": lambda target, rng: CALIBRATION_TARGETS[rng.integers(9)],
    "followed two targets": lambda target, rng: (
        target if (target == CALIBRATION_TARGETS[:2]).all(1).any() else CALIBRATION_TARGETS[1]
    ),
}


@pytest.mark.parametrize("conduct", CONDUCT)
def test_a_live_calibration_that_was_not_followed_is_poor(rendered, conduct):
    obey, rng = rendered.camera.show_target, np.random.default_rng(0)
    rendered.camera.show_target = lambda target: obey(None if target is None else CONDUCT[conduct](target, rng))
    assert rendered.calibrate().validation.verdict == "poor"


@pytest.mark.parametrize("conduct", CONDUCT)
def test_the_same_from_footage_is_poor(tracker, samples, screen, conduct):
    rng, own = np.random.default_rng(0), samples["calibration"]
    places = [CONDUCT[conduct](target, rng) for target in CALIBRATION_TARGETS]
    starts = [3 * (place == CALIBRATION_TARGETS).all(axis=1).argmax() for place in places]
    mixed = [sample._replace(face=own[starts[at // 3] + at % 3].face) for at, sample in enumerate(own)]
    assert PersonModel(mixed, screen, tracker.network).cross_validate(consecutive=False).verdict == "poor"


def test_a_calibration_with_shut_eyes_is_stopped(sitting, desk):
    shut = desk.film(desk.scene(OWN_PX, shut=1), np.random.default_rng(0))
    with pytest.raises(UserError, match="open eyes could not be seen"):
        sitting.calibrate(lambda frame: frame._replace(image=shut))
