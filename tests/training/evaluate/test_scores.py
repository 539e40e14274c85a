import numpy as np

from training.evaluate.scores import Scores


def test_errors_are_averaged_in_thirds_from_the_least_confident():
    first = Scores(errors=np.array([1.0, 20, 6]), confidence=np.array([0.9, 0.1, 0.5]))
    second = Scores(errors=np.array([4.0, 3, 10]), confidence=np.array([0.6, 0.8, 0.2]))
    assert Scores.join([first, second]).errors_by_confidence() == [15, 5, 2]
