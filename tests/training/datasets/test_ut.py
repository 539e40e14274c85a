import numpy as np
import pytest

from models.errors import UserError
from training.datasets.read import read_people
from training.datasets.ut import read_views


@pytest.mark.parametrize("sides", [("left", "right"), ("right", "left")])
def test_the_persons_own_left_eye_comes_first_whatever_its_file_is_called(write_ut, assert_same_pairs, sides):
    root, pairs = write_ut(sides=sides)
    found = read_people(root)["s00"]
    assert len(found) == 32
    recorded = found[:16]
    assert_same_pairs(recorded, pairs.ravel())


@pytest.mark.slow
def test_the_published_set_serves_the_reconstruction_experiments(write_ut):
    root, pairs = write_ut(targets=160, parts=["test"])
    (person,) = read_views(root)
    assert person.targets_mm[17].tolist() == [48, 44]
    differences = np.abs(person.patches.astype(int) - pairs["patches"])
    assert differences.reshape(160, -1).mean(axis=1).max() < 2


@pytest.mark.parametrize("name", ["test/001_left.zip", "synth/000_right.csv", "raw/gazedata.csv"])
def test_a_damaged_file_is_named(write_ut, name):
    root, _ = write_ut()
    (root / "s00" / name).write_text("not\nwhat it should be")
    with pytest.raises(UserError, match=f"{name} is damaged"):
        read_people(root)
