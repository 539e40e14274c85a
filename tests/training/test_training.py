from itertools import islice

import numpy as np
import pytest
import torch

from models.network import GazeNetwork
from training import train as training
from training.arenet import ARENet
from training.augment import _jitter, _roll
from training.patches import HEIGHT, WIDTH, render_person


@pytest.fixture(scope="module")
def people():
    return [render_person(index) for index in range(3)]


def test_rendering_is_seeded(people):
    assert render_person(1).tobytes() == people[1].tobytes() != people[2].tobytes()


def test_rolling_a_patch_rolls_its_label_the_same_way():
    patch = np.zeros((HEIGHT, WIDTH), np.uint8)
    patch[HEIGHT // 2 - 1 : HEIGHT // 2 + 1, WIDTH // 2 + 15] = 255  # An iris to the picture's right: negative yaw.
    row = np.unravel_index(_jitter(patch, np.zeros(2), 1, 0.3).argmax(), (36, 60))[0]
    pitch = _roll(np.full((1, 2, 2), [0, -0.4]), np.array([0.3]))[0, 0, 0]
    assert row > 20 and pitch < -0.1


def test_a_mirrored_pair_gets_the_mirrored_gaze():
    torch.manual_seed(0)
    network, patches, head = ARENet(8).eval(), torch.rand(3, 2, 36, 60) * 255, torch.randn(3, 2, 2) * 0.2
    mirror = torch.tensor([1, -1])
    plain, mirrored = network(patches, head), network(patches.flip(1, 3), head.flip(1) * mirror)
    assert torch.allclose(mirrored.gaze, plain.gaze.flip(1) * mirror, atol=1e-5)


def test_a_run_learns_and_resumes_exactly(people, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_STEPS", 20)
    monkeypatch.setattr(training, "WARM_UP_STEPS", 2)
    monkeypatch.setattr(training, "GROUPS_PER_BATCH", 8)
    whole = list(training.train(people, tmp_path / "whole.pt", 50, 8, 0))
    list(islice(training.train(people, tmp_path / "cut.pt", 50, 8, 0), 25))
    assert list(training.train(people, tmp_path / "cut.pt", 50, 8, 0)) == whole[20:]
    assert whole[-1][1] < 0.8 * whole[0][1]


def test_the_commands_go_from_nothing_to_one_onnx_file(command, tmp_path):
    for arguments in (
        ("render", tmp_path / "set", "--people", 2, "--workers", 1),
        ("train", tmp_path / "set", "--checkpoint", tmp_path / "run.pt", "--steps", 2, "--width", 8),
        ("export", tmp_path / "run.pt", "--out", tmp_path / "out/model.onnx"),
    ):
        done = command(*arguments, program="gaze-train")
        assert done.returncode == 0, done.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["model.onnx"]
    estimates = GazeNetwork(tmp_path / "out/model.onnx").infer(np.zeros((1, 2, 36, 60), np.uint8), np.zeros((1, 2, 2)))
    assert estimates.reliability.sum() == pytest.approx(1)
