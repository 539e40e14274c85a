import numpy as np
import pytest
from scipy.spatial.distance import cdist

from training.datasets.views import Views, error_deg
from training.reconstruction.splits import cross_pose, cross_subject, fixed_pose


def random_views(targets_mm, cameras, rng):
    patches = rng.integers(0, 256, (len(targets_mm), cameras, 2, 36, 60), np.uint8)
    return Views("someone", patches, targets_mm)


def test_the_checkerboard_has_75_targets_of_each_kind_and_none_of_both(grid_mm):
    person = random_views(grid_mm[::-1], cameras=8, rng=np.random.default_rng(0))
    split = fixed_pose(person, shape=(3, 5))
    assert split.appearances.shape == split.queries.shape == (75, 30)
    left_eyes = split.appearances[:, :15]
    assert np.linalg.norm(left_eyes, axis=1) == pytest.approx(1)
    to_nearest_exemplar_mm = cdist(split.truth_mm, split.gazes_mm).min(axis=1)
    assert to_nearest_exemplar_mm == pytest.approx(28)


def test_a_miss_as_long_as_the_viewing_distance_is_45_degrees():
    assert error_deg(np.array([360, 480]), np.zeros(2)) == pytest.approx(45)


@pytest.mark.parametrize("setting", [cross_pose, cross_subject])
def test_no_query_of_a_cross_setting_is_among_its_exemplars(setting, grid_mm):
    rng = np.random.default_rng(0)
    people = [random_views(grid_mm[:12], cameras=3, rng=rng) for _ in range(3)]
    splits = list(setting(people))
    assert len(splits) == 6
    for split in splits:
        assert len(split.appearances) == 24
        cosines = split.queries @ split.appearances.T
        assert cosines.max() < 0.9999
