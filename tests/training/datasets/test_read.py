import numpy as np
import pytest

from models.errors import UserError
from training.datasets.read import read_people


def test_a_folder_with_no_dataset_is_told_every_layout(tmp_path):
    with pytest.raises(UserError, match="gaze-train render.*mpi-inf.*ut-vision.*idiap"):
        read_people(tmp_path)


def test_a_shard_that_holds_something_else_is_named(tmp_path):
    np.save(tmp_path / "000000.npy", np.zeros((2, 12)))
    with pytest.raises(UserError, match="000000.npy is damaged.*no pairs of eyes"):
        read_people(tmp_path)


def test_a_person_with_too_few_frames_to_train_on_is_named(mpiigaze):
    (mpiigaze / "Evaluation Subset/sample list for eye image/p01.txt").write_text("day01/0002.jpg left\n")
    with pytest.raises(UserError, match="Person p01 .* has fewer than 4 frames"):
        read_people(mpiigaze)
