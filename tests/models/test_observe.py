import hashlib

import numpy as np
import pytest

import assets
from app.sources.frame import Frame
from models.errors import UserError
from models.geometry import angle_between_deg, to_direction
from models.network import SHIPPED_WEIGHTS, load_network


@pytest.fixture
def watch(tracker, desk):
    return lambda scene: tracker.track(Frame(0, 0, desk.film(scene, np.random.default_rng(0)), still=True))


@pytest.mark.parametrize("turn", [(0, 0, 0), (0.15, -0.25, 0.1), (-0.1, 0.25, -0.15)])
def test_head_and_gaze_match_the_rendered_truth(watch, desk, turn):
    scene = desk.scene(np.array([600, 400]), turn=np.array(turn))
    observed = watch(scene).observation
    assert angle_between_deg(observed.head_rotation.T, scene.head_rotation.T).max() < 8
    for eye in (0, 1):
        gaze = to_direction(observed.network_gaze[eye]) @ observed.view_rotations[eye]
        assert angle_between_deg(gaze, scene.gaze(eye)) < 8
        assert angle_between_deg(observed.origins_camera_mm[eye], scene.eye_centre_mm(eye)) < 0.5


def test_a_still_owes_nothing_to_the_one_before(watch, desk):
    scene = desk.scene(np.array([600, 400]))
    first = watch(scene).face.landmarks_px
    watch(desk.scene(np.array([600, 400]), np.array([25, 10, 0])))
    assert np.array_equal(watch(scene).face.landmarks_px, first)


def test_e_net_prefers_the_eye_that_it_can_see(tracker, watch, desk):
    observed = watch(desk.scene(np.array([900, 500]))).observation
    for hidden in (0, 1):
        patches = observed.patches.copy()
        patches[hidden] = np.random.default_rng(0).integers(0, 256, (36, 60))
        estimates = tracker.network.infer(patches[None], observed.head[None])
        assert estimates.reliability[0, hidden] < 0.45
        assert estimates.expected_error_deg[0, hidden] > 1.5 * estimates.expected_error_deg[0, 1 - hidden]


def test_damaged_weights_are_named(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(SHIPPED_WEIGHTS.read_bytes()[:1000])
    with pytest.raises(UserError, match="cut.onnx is missing, damaged"):
        load_network(tmp_path / "cut.onnx")


def test_the_model_card_describes_the_shipped_weights():
    assert hashlib.sha256(SHIPPED_WEIGHTS.read_bytes()).hexdigest() in (assets.FOLDER / "MODEL_CARD.md").read_text()
    assert SHIPPED_WEIGHTS.stat().st_size < 10e6
