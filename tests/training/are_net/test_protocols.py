import numpy as np
import pytest

from models.geometry import to_angles, unit
from training.are_net.forests import PoseForests
from training.are_net.measures import errors_by_choice_deg, from_face_centre, one_eye_errors_deg
from training.augment.film import filmed
from training.datasets.pairs import FILMED
from training.datasets.rendered import render_person


def test_table_2s_columns_pick_the_eyes_that_they_name():
    pairs = np.zeros(2, FILMED)
    pairs["head"][..., 1] = [[0.2, 0.3], [-0.3, -0.2]]  # The left eye is near and frontal, and then the right.
    gaze = np.zeros((2, 2, 2))
    gaze[..., 0] = np.radians([[1, 3], [2, 6]])
    found = errors_by_choice_deg(lambda *_: (gaze, np.array([[0.1, 0.9], [0.9, 0.1]])), pairs)
    assert found == pytest.approx([3, 2.5, 1.5, 4.5, 3, 3.5, 3.5, 3], abs=0.15)


def test_two_rays_to_one_target_give_its_direction_from_the_faces_centre():
    target_mm = np.array([80, 100, -570])
    gaze = to_angles(target_mm - np.array([[(31.5, -23, 0), (-31.5, -23, 0)]]))
    assert unit(from_face_centre(gaze, np.zeros((1, 2, 2)))[0]) == pytest.approx(unit(target_mm), abs=2e-3)


def test_table_3_replaces_the_other_eye():
    pairs, strangers = np.zeros(2, FILMED), np.zeros(2, FILMED)
    pairs["patches"][:, 0], pairs["patches"][:, 1], strangers["patches"] = 1, 2, 5

    def read_the_other_eye(patches, _):
        return np.radians(patches[:, ::-1, 0, :1] * [1.0, 0]), None

    assert one_eye_errors_deg(read_the_other_eye, pairs, strangers) == pytest.approx(
        np.array([[0, 1, 5, 5], [0, 2, 5, 5]])
    )


def test_the_forests_beat_guessing_on_unseen_people():
    people = [render_person(index) for index in range(40)]
    pairs, forests = filmed(people[32:]), PoseForests(filmed(people[:32]))
    misses = forests.predict(pairs["patches"], pairs["head"]) - pairs["gaze"]
    assert np.abs(misses).mean() < 0.95 * np.abs(pairs["gaze"] - pairs["gaze"].mean(axis=0)).mean()


def test_each_person_is_left_out_in_turn_and_a_second_run_resumes(gaze_train, mpiigaze, tmp_path):
    arguments = (
        "evaluate",
        "are-net",
        mpiigaze[0],
        "--out",
        tmp_path / "runs",
        "--width",
        4,
        "--steps",
        2,
        "--groups",
        1,
    )
    output = gaze_train(*arguments)
    assert "| Table 1, ° | p00 | p01 | mean |" in output and "| ARE-Net, paper (MPIIGaze) | 5.00 | 4.90 |" in output
    assert all(output.count(f"\n| {method} |") == 2 for method in ("RF", "Single Eye", "AR-Net", "ARE-Net"))
    networks = {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").glob("without-p0[01]-*/*.onnx")}
    assert len(networks) == 6 and gaze_train(*arguments) == output
    assert all(path.stat().st_mtime_ns == written for path, written in networks.items())


def test_one_dataset_is_tested_on_another(gaze_train, write_ut, mpiigaze, tmp_path):
    small = "--preset", "lean", "--width", 4, "--steps", 2, "--groups", 1
    output = gaze_train("evaluate", "are-net", write_ut()[0], "--test", mpiigaze[0], "--out", tmp_path / "runs", *small)
    assert "| p00 | p01 | mean |" in output and len(list((tmp_path / "runs").glob("*/*.onnx"))) == 3


def test_the_ablation_judges_the_papers_order(gaze_train, rendered_set, tmp_path):
    small = "--width", 4, "--steps", 2, "--seeds", 1, "--people", 2
    rows = gaze_train("evaluate", "ablation", rendered_set, "--out", tmp_path, *small).splitlines()[2:6]
    single, ar, are = (float(row.split("|")[2].split()[0]) for row in rows[:3])
    assert rows[3].startswith(f"| The paper's order holds | {'yes' if are < ar < single else 'no'} |")
