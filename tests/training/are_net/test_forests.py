import numpy as np
import pytest

from training.are_net.forests import PoseForests
from training.augment.film import filmed
from training.datasets.rendered import render_person


@pytest.mark.slow
def test_the_forests_read_unseen_peoples_eyes_and_beat_guessing():
    people = [render_person(index) for index in range(40)]
    forests = PoseForests(filmed(people[:32]))
    unseen = filmed(people[32:])

    def mean_error(gaze):
        return np.abs(gaze - unseen["gaze"]).mean()

    error = mean_error(forests(unseen["patches"], unseen["head"]).gaze)
    assert error < 0.95 * mean_error(unseen["gaze"].mean(axis=0))
    # The head's pose alone says something of the gaze, so the pictures must be shown to count too.
    other_frames_patches = np.random.default_rng(0).permutation(unseen["patches"])
    assert error < 0.95 * mean_error(forests(other_frames_patches, unseen["head"]).gaze)
