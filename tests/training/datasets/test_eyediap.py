import cv2
import numpy as np
import pytest

from models.normalize import EyeView, equalize
from training.datasets.read import read_people
from training.datasets.rendered import render_pair

pytestmark = pytest.mark.slow

FLIP = np.diag([1.0, -1.0, -1.0])
"""Between our axes and EyeDiap's, both for the world and for the head."""
PRINCIPAL_POINT_SHIFT_PX = 6
CALIBRATION = f"""[resolution]
640;480
[intrinsics]
620;0;{319.5 + PRINCIPAL_POINT_SHIFT_PX}
0;620;239.5
0;0;1
[R]
1;0;0
0;-1;0
0;0;-1
[T]
0
0
1"""
RENDERED_MARGIN_PX = 7, 5
"""Where the network's patch lies in the larger one that the renderer draws."""


def to_world_m(point_camera_mm):
    return FLIP @ point_camera_mm / 1000 + [0, 0, 1]


def tracks(scene):
    """One frame's values in each file. The zeros stand for columns that are not read."""
    rotation = FLIP @ scene.head_rotation @ FLIP
    left_m, right_m = (to_world_m(scene.to_camera(scene.person.pivot_mm(eye))) for eye in (0, 1))
    return {
        "head_pose.txt": np.hstack([rotation.ravel(), to_world_m(scene.head_position_mm)]),
        "eye_tracking.txt": np.hstack([np.zeros(12), right_m, left_m]),
        "screen_coordinates.txt": np.hstack([np.zeros(2), scene.target_mm / 1000]),
        "ball_tracking.txt": np.hstack([np.zeros(6), to_world_m(scene.target_mm)]),
    }


@pytest.fixture(scope="module")
def session(desk, tmp_path_factory):
    """The folder of a session whose first frame was not tracked, and the scenes of the other four."""
    folder = tmp_path_factory.mktemp("session")
    rng = np.random.default_rng(0)
    scenes = [desk.scene(rng.uniform(0, 1000, 2), turn=rng.normal(0, 0.15, 3)) for _ in range(5)]
    video = cv2.VideoWriter(str(folder / "rgb_vga.mov"), cv2.VideoWriter.fourcc(*"png "), 30, (640, 480))
    for scene in scenes:
        video.write(np.roll(desk.film(scene, rng), PRINCIPAL_POINT_SHIFT_PX, axis=1))
    video.release()

    (folder / "rgb_vga_calibration.txt").write_text(CALIBRATION)
    for name in tracks(scenes[0]):
        values = np.array([tracks(scene)[name] for scene in scenes])
        values[0] = 0
        table = np.column_stack([range(len(scenes)), values])
        np.savetxt(folder / name, table, delimiter=";", header="Frame and values", comments="")
    return folder, scenes[1:]


@pytest.mark.parametrize("name", ["1_A_CS_M", "1_A_FT_S"], ids=["screen", "ball"])
def test_frames_are_normalised_as_the_renderer_would_draw_them(session, tmp_path, name):
    folder, scenes = session
    (tmp_path / "Data").mkdir()
    (tmp_path / "Data" / name).symlink_to(folder)
    for pair, scene in zip(read_people(tmp_path)["1"], scenes, strict=True):
        for eye, drawn in enumerate(render_pair(scene, 0.3)["patches"]):
            view = EyeView.facing(scene.eye_centre_mm(eye), scene.head_rotation)
            assert pair["gaze"][eye] == pytest.approx(view.angles(scene.gaze(eye)), abs=0.01)
            assert pair["head"][eye] == pytest.approx(view.angles(-scene.head_rotation[:, 2]), abs=0.01)

            correlations = cv2.matchTemplate(equalize(drawn), pair["patches"][eye], cv2.TM_CCOEFF_NORMED)
            _, best_correlation, _, best_place_px = cv2.minMaxLoc(correlations)
            assert best_place_px == pytest.approx(RENDERED_MARGIN_PX, abs=4)
            assert best_correlation > 0.7
