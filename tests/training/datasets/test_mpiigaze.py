import pytest

from models.errors import UserError
from training.datasets.read import read_people


def test_each_listed_eye_gets_its_partner_and_the_2015_scaling_is_undone(
    write_mpiigaze, noise_pairs, assert_same_pairs
):
    people = [noise_pairs(8, seed=1), noise_pairs(8, seed=2)]
    found = read_people(write_mpiigaze(people))
    assert list(found) == ["p00", "p01"]
    for pairs, written in zip(found.values(), people, strict=True):
        assert_same_pairs(pairs, written[1:])


@pytest.mark.parametrize(
    "part",
    ["Data/Original/p01", "Data/Normalized/p00/day02.mat", "Evaluation Subset/sample list for eye image/p01.txt"],
)
def test_a_partial_dataset_is_told_what_is_missing_and_where_to_get_it(mpiigaze, part):
    (mpiigaze / part).rename(mpiigaze / "elsewhere")
    with pytest.raises(UserError, match=f"{part}.* is missing. MPIIGaze has .* comes from"):
        read_people(mpiigaze)
