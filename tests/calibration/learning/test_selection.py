import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from calibration.learning.selection import MAX_LOOKS, MAX_LOOKS_AT_A_PLACE, select_looks


@given(st.integers(0, 1000), st.integers(0, 600))
def test_a_crowded_place_keeps_its_first_few_looks_and_leaves_room_for_the_rest(seed, scattered):
    elsewhere = np.random.default_rng(seed).uniform(0.1, 1, (scattered, 2))
    chosen = np.array(select_looks(np.vstack([np.zeros((300, 2)), elsewhere])))
    assert chosen[chosen < 300].tolist() == list(range(MAX_LOOKS_AT_A_PLACE))
    assert len(chosen) == min(MAX_LOOKS_AT_A_PLACE + scattered, MAX_LOOKS)
