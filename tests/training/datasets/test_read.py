import shutil

import cv2
import numpy as np
import pytest

from models.errors import UserError
from models.normalize import EyeView, equalize
from training.datasets.read import read_people
from training.datasets.rendered import render_pair
from training.datasets.ut import read_views


def assert_same(found, expected):
    assert np.abs(found["patches"].astype(int) - expected["patches"]).mean() < 2
    for field in ("gaze", "head"):
        assert found[field] == pytest.approx(expected[field], abs=1e-5)


def test_mpiigaze_gives_each_listed_eye_its_partner_and_undoes_the_2015_scaling(mpiigaze):
    root, truth = mpiigaze
    found = read_people(root)
    assert list(found) == ["p00", "p01"]
    for name, pairs in truth.items():
        assert_same(found[name], pairs)


@pytest.mark.parametrize("sides", [("left", "right"), ("right", "left")])
def test_ut_multiview_has_the_persons_own_left_eye_first_whatever_its_file_is_called(write_ut, sides):
    root, pairs = write_ut(sides=sides)
    found = read_people(root)["s00"]
    assert len(found) == 32
    assert_same(found[8:16], pairs)


def test_the_published_ut_multiview_serves_the_reconstruction_experiments(write_ut):
    root, pairs = write_ut(160, parts=["test"])
    (person,) = read_views(root)
    assert person.targets_mm[17].tolist() == [48, 44]
    assert np.abs(person.patches[159].astype(int) - pairs["patches"]).mean() < 2


@pytest.mark.parametrize("session", ["1_A_CS_M", "1_A_FT_S"])
def test_eyediap_is_normalised_as_the_renderer_would_draw_it(desk, tmp_path, session):
    (folder := tmp_path / "Data" / session).mkdir(parents=True)
    flip, rng = np.diag([1.0, -1, -1]), np.random.default_rng(0)
    scenes = [desk.scene(rng.uniform(0, 1000, 2), turn=rng.normal(0, 0.15, 3)) for _ in range(5)]
    video = cv2.VideoWriter(str(folder / "rgb_vga.mov"), cv2.VideoWriter.fourcc(*"png "), 30, (640, 480))
    for scene in scenes:
        video.write(np.roll(desk.film(scene, rng), 6, axis=1))
    video.release()
    lens = ["620;0;325.5", "0;620;239.5", "0;0;1"]
    sections = ["[resolution]", "640;480", "[intrinsics]", *lens, "[R]", "1;0;0", "0;-1;0", "0;0;-1", "[T]", *"001"]
    (folder / "rgb_vga_calibration.txt").write_text("\n".join(sections))

    def world(point_mm):
        return flip @ point_mm / 1000 + [0, 0, 1]

    def write(name, values):
        rows = np.array([[frame, *values(scene)] for frame, scene in enumerate(scenes)])
        rows[0, 1:] = 0  # Not tracked.
        np.savetxt(folder / name, rows, delimiter=";", header="Frame and values", comments="")

    write("head_pose.txt", lambda s: [*(flip @ s.head_rotation @ flip).ravel(), *world(s.head_position_mm)])
    write(
        "eye_tracking.txt", lambda s: np.hstack([[0] * 12, *(world(s.to_camera(s.person.pivot_mm(e))) for e in (1, 0))])
    )
    write("screen_coordinates.txt", lambda s: [0, 0, *s.target_mm / 1000])
    write("ball_tracking.txt", lambda s: [*[0] * 6, *world(s.target_mm)])
    for pair, scene in zip(read_people(tmp_path)["1"], scenes[1:], strict=True):
        for eye, drawn in enumerate(render_pair(scene, 0.3)["patches"]):
            view = EyeView.facing(scene.eye_centre_mm(eye), scene.head_rotation)
            assert pair["gaze"][eye] == pytest.approx(view.angles(scene.gaze(eye)), abs=0.01)
            assert pair["head"][eye] == pytest.approx(view.angles(-scene.head_rotation[:, 2]), abs=0.01)
            face_matcher = cv2.matchTemplate(equalize(drawn), pair["patches"][eye], cv2.TM_CCOEFF_NORMED)
            assert np.abs(np.subtract(cv2.minMaxLoc(face_matcher)[3], (7, 5))).max() <= 4 and face_matcher.max() > 0.7


def test_a_folder_with_no_dataset_is_told_every_layout(tmp_path):
    with pytest.raises(UserError, match="gaze-train render.*mpi-inf.*ut-vision.*idiap"):
        read_people(tmp_path)


@pytest.mark.parametrize(
    "part",
    ["Data/Original/p01", "Data/Normalized/p00/day02.mat", "Evaluation Subset/sample list for eye image/p01.txt"],
)
def test_a_partial_dataset_is_told_what_is_missing_and_where_to_get_it(mpiigaze, part):
    shutil.move(mpiigaze[0] / part, mpiigaze[0] / "elsewhere")
    with pytest.raises(UserError, match=f"{part}.* is missing. MPIIGaze has .* comes from"):
        read_people(mpiigaze[0])


@pytest.mark.parametrize("name", ["test/001_left.zip", "synth/000_right.csv", "raw/gazedata.csv"])
def test_a_damaged_file_is_named(write_ut, name):
    root, _ = write_ut()
    (root / "s00" / name).write_text("not\nwhat it should be")
    with pytest.raises(UserError, match=f"{name} is damaged"):
        read_people(root)
