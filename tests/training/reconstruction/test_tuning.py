import numpy as np

from training.reconstruction.baselines import NearestNeighbours
from training.reconstruction.tuning import choose, grid

CANDIDATES = grid(NearestNeighbours(), neighbours=(1, 8))
"""With noisy labels eight neighbours are better, but one is perfect on an exemplar that it was given."""


def test_settings_are_judged_on_exemplars_left_out(grid_mm, appearances_at):
    rng = np.random.default_rng(0)
    noisy_mm = grid_mm + rng.normal(0, 60, grid_mm.shape)
    assert choose(CANDIDATES, appearances_at(grid_mm, rng), noisy_mm).neighbours == 8


def test_a_groups_exemplars_are_left_out_together(grid_mm, appearances_at):
    """Each exemplar has a twin in its own group, which would give its label away."""
    rng = np.random.default_rng(0)
    noisy_mm = np.repeat(grid_mm + rng.normal(0, 60, grid_mm.shape), 2, axis=0)
    appearances = np.repeat(appearances_at(grid_mm, rng), 2, axis=0)
    groups = np.repeat(np.arange(len(grid_mm)) % 3, 2)
    assert choose(CANDIDATES, appearances, noisy_mm).neighbours == 1
    assert choose(CANDIDATES, appearances, noisy_mm, groups).neighbours == 8
