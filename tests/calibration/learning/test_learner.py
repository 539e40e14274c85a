import numpy as np
import pytest

from calibration.learning.glide import GLIDE_MS, Glide, measure_lag_ms, share_of_way
from calibration.learning.learner import Learner
from calibration.learning.look import KnownLook
from calibration.learning.selection import MAX_LOOKS_AT_A_PLACE
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.profile_file import load_profile, save_profile
from calibration.sample import CalibrationSample
from models.face_crop import FaceCrop
from models.landmarks import Landmarker


@pytest.fixture(scope="module")
def person(samples, screen, network):
    return PersonModel(samples["calibration"], screen, network)


def click(sample, time_ms=0.0):
    return KnownLook.of("click", [sample._replace(time_ms=time_ms)])


def errors_px(person, mapper, samples):
    traits = person.predict([sample.face for sample in samples]).traits
    return mapper.map_traits(traits) - [sample.target_px for sample in samples]


def test_a_look_is_measured_before_it_is_learned_from(person, samples):
    sample = samples["test"][0]
    [before_px] = errors_px(person, person.mapper, [sample])
    slipped = sample._replace(target_px=sample.target_px + 70)
    lesson = Learner(person).learn([click(slipped)])
    assert lesson.measured[0].error.px == pytest.approx(np.linalg.norm(before_px - 70), abs=0.1)
    assert np.linalg.norm(errors_px(person, lesson.mapper, [slipped])) < 0.8 * lesson.measured[0].error.px
    assert lesson.accuracy is None


def test_clicking_one_place_again_and_again_does_not_pull_the_gaze_toward_it(person, samples):
    button, *others = samples["test"]
    learner = Learner(person)
    for number in range(40):
        learner.learn([click(button, 3000.0 * number)])
    toward_button = button.target_px - [sample.target_px for sample in others]
    toward_button /= np.linalg.norm(toward_button, axis=1, keepdims=True)
    moves_px = errors_px(person, learner.mapper, others) - errors_px(person, person.mapper, others)
    half_a_degree_px = 17
    assert abs((moves_px * toward_button).sum(axis=1).mean()) < half_a_degree_px
    assert len(learner.looks_to_keep) == MAX_LOOKS_AT_A_PLACE


def test_the_running_accuracy_shows_errors_that_are_not_believed(person, samples, screen):
    learner = Learner(person)
    rng = np.random.default_rng(5)
    for sample in samples["test"]:
        lesson = learner.learn([click(sample._replace(target_px=rng.random(2) * screen.size_px))])
    assert lesson.accuracy.deg > 10


def test_a_sitting_that_crowded_out_earlier_looks_is_saved_and_can_be_undone(person, samples, screen, tmp_path):
    earlier = [click(sample)._replace(sitting=1) for sample in samples["test"]]
    learner = Learner(person, earlier)
    for number in range(MAX_LOOKS_AT_A_PLACE):
        learner.learn([click(samples["test"][0], 1000.0 * number)])
    assert len(learner.examples) < len(earlier) + MAX_LOOKS_AT_A_PLACE

    profile = Profile(screen, "", person.cross_validate(False), samples["calibration"], looks=learner.looks_to_keep)
    save_profile(profile, tmp_path / "saved.gazeprofile")
    loaded = load_profile(tmp_path / "saved.gazeprofile")
    assert loaded.last_sitting == 2
    undone = Learner(person, loaded.without_last_sitting().looks)
    expected_px = errors_px(person, Learner(person, earlier).mapper, samples["test"])
    assert errors_px(person, undone.mapper, samples["test"]) == pytest.approx(expected_px)


def test_the_lag_of_eyes_that_follow_a_glide_is_found(person, desk):
    start_px = np.array([200.0, 150.0])
    end_px = np.array([1000.0, 550.0])
    landmarker = Landmarker()
    samples = []
    for time_ms in np.linspace(300, 900, 5):
        gaze_px = start_px + (end_px - start_px) * share_of_way((time_ms - 180) / GLIDE_MS)
        image = desk.film(desk.scene(gaze_px), np.random.default_rng(0))
        samples.append(CalibrationSample(time_ms, end_px, FaceCrop.cut(image, landmarker.find(image))))
    landmarker.close()
    assert measure_lag_ms([Glide(start_px, end_px, 0, samples)], person) == pytest.approx(180, abs=40)


def test_a_look_that_was_made_elsewhere_is_not_among_those_believed(person, samples):
    looks = [click(sample, 3000.0 * number) for number, sample in enumerate(samples["test"])]
    stray = click(samples["test"][0]._replace(target_px=samples["test"][0].target_px + 700), 1e5)
    believed = Learner(person, [*looks, stray]).believed_looks
    assert [look.time_ms for look in believed] == [look.time_ms for look in looks]


def slipped_dots(samples, time_ms):
    """A check of five dots, at each of which the eyes miss by 60 px in a way of their own."""
    misses_px = 60 * np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1)])
    return [
        sample._replace(time_ms=time_ms, target_px=sample.target_px + miss_px)
        for sample, miss_px in zip(samples["test"], misses_px, strict=False)
    ]


def test_a_validation_gains_nothing_at_a_place_from_having_been_shown_there_before(samples, screen, network):
    person = PersonModel(samples["calibration"], screen, network)
    dot = slipped_dots(samples, 0.0)[0]
    first = person.validate([dot], targets_shown=1)
    person.mapper = Learner(person).learn([KnownLook.of("dot", [dot])]).mapper
    assert np.linalg.norm(errors_px(person, person.mapper, [dot])) < 0.7 * first.accuracy_px
    assert person.validate([dot], targets_shown=1).accuracy_px == pytest.approx(first.accuracy_px, abs=0.2)


def test_repeating_a_check_does_not_flatter_the_running_accuracy(person, samples):
    learner = Learner(person)
    first, second = (
        learner.learn([KnownLook.of("dot", [dot]) for dot in slipped_dots(samples, time_ms)]) for time_ms in (0.0, 1e4)
    )
    assert second.accuracy.deg > 0.9 * first.accuracy.deg
