import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from models.geometry import Camera, to_angles, to_direction
from models.head import estimate_head_pose, generic_face
from models.landmarks import RIGID
from models.normalize import EyeView, cut_patch

CAMERA = Camera.typical(1280, 720)
angles = st.floats(-0.6, 0.6)
turns = st.tuples(angles, angles, angles).map(lambda vector: Rotation.from_rotvec(vector).as_matrix())
places = st.tuples(st.floats(-150, 150), st.floats(-80, 80), st.floats(400, 800)).map(np.array)


def project(points_mm):
    points = points_mm @ CAMERA.matrix.T
    return points[..., :2] / points[..., 2:]


@given(angles, angles)
def test_angles_and_directions_are_inverses(pitch, yaw):
    assert np.allclose(to_angles(to_direction(np.array([pitch, yaw]))), [pitch, yaw])


@given(turns, places)
def test_head_pose_is_recovered_from_projected_landmarks(rotation, position):
    points = generic_face() @ rotation.T + position
    relief = (points[:, 2] - points[RIGID, 2].mean()) * CAMERA.focal_px / position[2]
    # MediaPipe's depths are rough, so the answer must not depend on them.
    pose = estimate_head_pose(np.column_stack([project(points), 0.8 * relief]), generic_face(), CAMERA)
    assert np.allclose(pose.rotation, rotation, atol=1e-3)
    assert np.allclose(pose.position_mm, position, atol=0.5)


@given(turns, places)
def test_a_patch_is_centred_level_and_of_fixed_scale(rotation, centre):
    view = EyeView.facing(centre, rotation)
    rows, columns = np.indices((720, 1280))
    x, y = project(centre + 10 * view.rotation[0])
    spot = 255 - 255 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 8)
    patch = cut_patch(spot.round().astype(np.uint8), np.zeros(2), CAMERA, view)
    found = np.average(np.indices(patch.shape).reshape(2, -1), axis=1, weights=255.0 - patch.ravel())
    assert patch.shape == (36, 60)
    assert np.allclose(found, [17.5, 29.5 + 10 * 960 / 600], atol=0.4)
    assert abs(view.rotation[1] @ rotation[:, 0]) < 1e-9
