import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from training.render.lids import margins_at, pose_lids, sample_lids

pytestmark = pytest.mark.slow  # Numba compiles the functions on their first use.

shapes = st.integers(0, 1000).map(lambda seed: sample_lids(np.random.default_rng(seed)))
angles = st.floats(-0.6, 0.6)


def openings_mm(shape, pose, outs_mm):
    margins = [margins_at(shape, pose, out_mm) for out_mm in outs_mm]
    return np.array([each.upper_mm - each.lower_mm for each in margins])


@given(shapes, angles, angles)
def test_a_full_blink_leaves_no_gap_between_the_lids(shape, pitch, turn):
    pose = pose_lids(shape, pitch, turn, widen_mm=0, squint_mm=0, shut=1)
    assert openings_mm(shape, pose, np.linspace(-20, 20, 41)).max() <= 0


@given(shapes, angles)
def test_an_open_eye_shows_only_between_its_corners(shape, turn):
    pose = pose_lids(shape, 0, turn, widen_mm=0, squint_mm=0, shut=0)
    by_nose, middle, by_temple = openings_mm(shape, pose, [shape.inner_out_mm - 1, 0.0, shape.outer_out_mm + 1])
    assert middle > 3
    assert max(by_nose, by_temple) < 0
