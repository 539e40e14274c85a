from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.following import measure_following
from calibration.layout import CALIBRATION_TARGETS, LAYOUTS
from calibration.mapping.groups import group_targets
from calibration.mapping.mapper import GazeMapper
from calibration.person import PersonModel
from calibration.validation.quality import separation_deg
from models.errors import UserError
from models.normalize import EyeView
from models.observe import Observation
from training.render.scene import head_rotation


def ideal_observations(targets_px, screen, centre_mm, seats_mm, turns):
    """What a flawless network would report, but for a constant offset in each eye."""
    frames = []
    for target_mm, seat, turn in zip(screen.to_mm(targets_px), seats_mm, turns, strict=True):
        rotation, target = head_rotation(*turn), centre_mm + [-target_mm[0], target_mm[1], 0]
        origins = seat + np.outer([31, -31], rotation[:, 0])
        views = [EyeView.facing(origin, rotation) for origin in origins]
        gaze = np.array([view.angles(target - view.centre_camera_mm) for view in views]) + [[0.02, 0.06], [0.02, -0.05]]
        head = np.array([view.angles(-rotation[:, 2]) for view in views])
        frames.append(
            Observation(
                head_rotation=rotation,
                misfit_mm=0.0,
                origins_camera_mm=origins,
                view_rotations=np.array([view.rotation for view in views]),
                head=head,
                iris_gaze=gaze,
                lids_mm=np.array([[6.0, -3.0]] * 2),
                pixels_per_mm=np.ones(2),
                contrast=np.ones(2),
                patches=np.zeros((2, 36, 60), np.uint8),
                network_gaze=gaze,
                reliability=np.full(2, 0.5),
                expected_error_deg=np.full(2, 3.0),
                opening_mm=np.full(2, 9.0),
                features=gaze - head,
            )
        )
    return Observation._make(np.array(field) for field in zip(*frames, strict=True))


@settings(max_examples=12)
@given(st.sampled_from([(0, 163), (0, -163), (150, 163), (-280, 0)]), st.integers(0, 1000))
def test_geometry_follows_a_moved_head_wherever_the_camera_is(screen, centre, seed):
    rng, centre_mm = np.random.default_rng(seed), np.array([*centre, 0.0])
    seat, targets_px = centre_mm + [0, -100, 600], CALIBRATION_TARGETS * screen.size_px
    fitted = ideal_observations(targets_px, screen, centre_mm, np.tile(seat, (9, 1)), np.zeros((9, 3)))
    truth_px = rng.uniform(0, 1, (20, 2)) * screen.size_px
    seats, turns = seat + rng.uniform(-60, 60, (20, 3)), rng.uniform(-0.15, 0.15, (20, 3))
    moved = ideal_observations(truth_px, screen, centre_mm, seats, turns)
    points_px = GazeMapper.fit(fitted, targets_px, screen).predict(moved).points_px
    assert np.mean([separation_deg(*pair, screen, 600) for pair in zip(points_px, truth_px, strict=True)]) < 2


def test_degrees_are_seen_from_before_the_centre(screen):
    edge_deg = separation_deg(np.array([[960, 540]]), np.array([[1920, 540]]), screen, screen.width_mm / 2)
    assert edge_deg == pytest.approx(45)


def test_fixed_targets_are_groups_and_a_moving_one_is_cut_into_regions(screen):
    fixed = group_targets(np.repeat(CALIBRATION_TARGETS * screen.size_px, 4, axis=0))
    assert len(set(fixed)) == 9 and (np.ptp(fixed.reshape(9, 4), axis=1) == 0).all()
    turn = np.linspace(0, 2 * np.pi, 500)
    moving = group_targets(np.column_stack([np.cos(turn), np.sin(turn)]) * 400)
    assert 6 <= len(set(moving)) <= 25 and np.count_nonzero(np.diff(moving)) == len(set(moving))


@pytest.mark.parametrize("size_px", [(1024, 768), (1920, 1080), (3440, 1440), (1080, 1920)])
@pytest.mark.parametrize("count", LAYOUTS)
def test_every_target_of_every_layout_is_its_own_group(count, size_px):
    assert len(set(group_targets(LAYOUTS[count] * size_px))) == count


@pytest.mark.parametrize("spoiled", range(0, 25, 3))
def test_the_spoiled_one_of_25_targets_is_the_one_shown_again(screen, spoiled):
    targets_px = LAYOUTS[25] * screen.size_px
    looks_px = targets_px.copy()
    looks_px[spoiled] = (targets_px[spoiled] + screen.size_px / 2) % screen.size_px
    seats_mm = np.tile([0, 60, 600], (25, 1))
    observed = ideal_observations(looks_px, screen, np.array([0, 163, 0]), seats_mm, np.zeros((25, 3)))
    assert GazeMapper.fit(observed, targets_px, screen).outlier_targets_px == pytest.approx(targets_px[[spoiled]])


def test_looks_at_the_keyboard_do_not_make_the_targets_seem_upside_down(screen):
    targets_px = CALIBRATION_TARGETS * screen.size_px
    looks_px = targets_px * (1, 0.3)  # The eyes' pitch often reads far too small.
    looks_px[[1, 5], 1] = 2500
    seats_mm = np.tile([0, 60, 600], (9, 1))
    observed = ideal_observations(looks_px, screen, np.array([0, 163, 0]), seats_mm, np.zeros((9, 3)))
    assert not measure_following(observed, targets_px).is_upside_down


@pytest.fixture
def judge(samples, screen, tracker):
    return lambda calibration: PersonModel(calibration, screen, tracker.network).validate(samples["test"], 0)


def test_a_rendered_person_is_tracked_at_new_targets(samples, judge):
    validation = judge(samples["calibration"])
    assert validation.verdict == "good" and not validation.estimated


def test_a_target_that_was_not_looked_at_is_found_and_does_little_harm(samples, judge, screen, tracker):
    honest = samples["calibration"]
    spoiled = [*honest[:3], *(sample._replace(face=honest[24].face) for sample in honest[3:6]), *honest[6:]]
    strays_px = PersonModel(spoiled, screen, tracker.network).mapper.outlier_targets_px
    assert strays_px == pytest.approx(honest[3].target_px[None])
    assert judge(spoiled).accuracy_deg < judge(honest).accuracy_deg + 0.7


def test_staring_at_one_place_is_judged_poor(samples, screen, tracker):
    honest = samples["calibration"]
    staring = [sample._replace(face=honest[number % 3].face) for number, sample in enumerate(honest)]
    validation = PersonModel(staring, screen, tracker.network).cross_validate(consecutive=False)
    assert validation.verdict == "poor" and validation.cause


def test_targets_never_seen_count_against_the_verdict(samples, screen, tracker):
    assert (
        PersonModel(samples["calibration"], screen, tracker.network).validate(samples["test"][:2], 5).verdict == "poor"
    )


def test_two_targets_are_nothing_to_fit(samples, judge):
    with pytest.raises(UserError, match="fewer than 3 targets"):
        judge(samples["calibration"][:6])


def test_a_covered_eye_gives_way_to_the_other(samples, adapted_person):
    def cover(sample):
        left, right = sample.face.crops
        skin = np.random.default_rng(0).normal(left.mean(), 2, left.shape).astype(np.uint8)
        return sample._replace(face=replace(sample.face, crops=(skin, right)))

    validation = adapted_person.validate(list(map(cover, samples["test"])), 0)
    assert validation.tracked == 1 and validation.accuracy_deg < 3


def test_a_batch_gives_what_single_frames_give(samples, screen, tracker):
    person = PersonModel(samples["calibration"], screen, tracker.network)
    faces = [sample.face for sample in samples["test"]]
    singly = [person.predict([face]).points_px[0] for face in faces]
    assert person.predict(faces).points_px == pytest.approx(np.array(singly), abs=0.01)
