import pytest

from models.errors import UserError
from training.are_net.protocols import leave_each_out

TINY_RUN = "--width", 4, "--steps", 2, "--groups", 1


def test_no_fold_trains_on_the_person_that_it_tests():
    folds = leave_each_out({"a": "A's pairs", "b": "B's pairs", "c": "C's pairs"})
    assert [fold.tested for fold in folds] == [["A's pairs"], ["B's pairs"], ["C's pairs"]]
    assert [fold.training for fold in folds] == [
        ["B's pairs", "C's pairs"],
        ["A's pairs", "C's pairs"],
        ["A's pairs", "B's pairs"],
    ]


def test_a_lone_person_cannot_be_left_out():
    with pytest.raises(UserError, match="takes 2 to 60 people, not 1"):
        leave_each_out({"a": "A's pairs"})


@pytest.mark.slow
def test_each_person_is_left_out_in_turn_and_a_second_run_resumes(gaze_train, mpiigaze, tmp_path):
    runs = tmp_path / "runs"

    def times_written():
        return {path: path.stat().st_mtime_ns for path in runs.glob("without-p0[01]-*/*.onnx")}

    output = gaze_train("evaluate", "are-net", mpiigaze, "--out", runs, *TINY_RUN)
    assert "| Table 1, ° | p00 | p01 | mean |" in output
    assert "| ARE-Net, paper (MPIIGaze) | 5.00 | 4.90 |" in output
    for method in ("RF", "Single Eye", "AR-Net", "ARE-Net"):
        assert output.count(f"\n| {method} |") == 2
    first_times = times_written()
    assert len(first_times) == 6

    assert gaze_train("evaluate", "are-net", mpiigaze, "--out", runs, *TINY_RUN) == output
    assert times_written() == first_times


@pytest.mark.slow
def test_one_dataset_is_tested_on_another(gaze_train, write_ut, mpiigaze, tmp_path):
    ut, _ = write_ut()
    runs = tmp_path / "runs"
    output = gaze_train("evaluate", "are-net", ut, "--test", mpiigaze, "--out", runs, "--preset", "lean", *TINY_RUN)
    assert "| p00 | p01 | mean |" in output
    assert len(list(runs.glob("*/*.onnx"))) == 3
