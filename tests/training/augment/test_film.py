import numpy as np

from training.augment.film import filmed
from training.datasets.pairs import FILMED, RENDERED


def test_real_pairs_are_used_as_they_are(noise_pairs):
    pairs = noise_pairs(4)
    assert filmed([pairs], spoiled_share=1).tobytes() == pairs.tobytes()


def test_a_frame_with_either_eye_shut_is_left_out():
    pairs = np.zeros(4, RENDERED)
    pairs["opening_mm"] = [(8, 9), (2, 9), (8, 0), (3, 3)]
    found = filmed([pairs])
    assert found.dtype == FILMED
    assert found["opening_mm"].tolist() == [[8, 9], [3, 3]]
