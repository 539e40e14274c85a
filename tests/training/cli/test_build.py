import hashlib
import json
import os

import numpy as np
import pytest
import torch

from models.network import SHIPPED_WEIGHTS, load_network
from training.augment.film import filmed
from training.datasets.read import read_people
from training.fitting.checkpoint import load_arenet

pytestmark = pytest.mark.slow


def test_the_commands_go_from_nothing_to_one_onnx_file(gaze_train, tmp_path):
    gaze_train("render", tmp_path / "set", "--people", 2, "--workers", 1)
    gaze_train("train", tmp_path / "set", "--checkpoint", tmp_path / "run.pt", "--steps", 2, "--width", 8)
    gaze_train("export", tmp_path / "run.pt", "--out", tmp_path / "out/model.onnx")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["model.onnx"]
    network = load_network(tmp_path / "out/model.onnx")
    estimates = network.infer(np.zeros((1, 2, 36, 60), np.uint8), np.zeros((1, 2, 2)))
    assert estimates.reliability.sum() == pytest.approx(1)


def test_whole_frames_give_patches_whose_labels_agree_with_the_network(gaze_train, network, tmp_path):
    gaze_train("render", tmp_path, "--whole-frames", "--people", 2, "--workers", 1)
    pairs = filmed(list(read_people(tmp_path).values()))
    found = network.infer(pairs["patches"], pairs["head"]).gaze
    assert np.degrees(np.abs(found - pairs["gaze"]).mean()) < 6
    assert np.corrcoef(found.ravel(), pairs["gaze"].ravel())[0, 1] > 0.8


def test_the_papers_full_size_trains_exports_and_runs_in_the_app(
    gaze_train, command, rendered_set, footage, profile_path, tmp_path
):
    checkpoint = tmp_path / "run.pt"
    model = tmp_path / "paper.onnx"
    gaze_train("train", rendered_set, "--checkpoint", checkpoint, "--preset", "paper", "--steps", 1, "--groups", 1)
    gaze_train("export", checkpoint, "--out", model)
    checkpoint.unlink()  # Pytest keeps its folders, and both files are large.
    assert model.stat().st_size > 200e6

    done = command("process", footage / "test", "--profile", profile_path, "--model", model, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert "Gaze in 100%" in done.stdout
    recording = json.loads((tmp_path / "out/recording.json").read_text())
    assert recording["model_sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()
    model.unlink()


def test_the_shipped_weights_are_fine_tuned_on_a_mix_of_datasets(
    gaze_train, people, write_mpiigaze, rendered_set, tmp_path
):
    filmed_people = [filmed([person, person])[:8] for person in people[:2]]
    datasets = write_mpiigaze(filmed_people), rendered_set
    tuned = tmp_path / "run.pt"
    gaze_train("train", *datasets, "--fine-tune", SHIPPED_WEIGHTS, "--checkpoint", tuned, "--steps", 20, "--groups", 4)

    pairs = filmed_people[0][1:]  # The first is not in the dataset's list.
    before = load_network().infer(pairs["patches"], pairs["head"]).gaze
    with torch.no_grad():
        after = load_arenet(tuned)(torch.tensor(pairs["patches"]).float(), torch.tensor(pairs["head"].copy())).gaze
    assert np.abs(after.numpy() - pairs["gaze"]).mean() < 0.8 * np.abs(before - pairs["gaze"]).mean()


def test_two_processes_train_one_network_on_batches_of_their_own(command, gaze_train, rendered_set, tmp_path):
    training = "train", rendered_set, "--steps", 3, "--width", 4, "--groups", 2
    two_processes = "--nproc-per-node=2", "--standalone", "--local-addr=127.0.0.1", "-m", "training"
    on_loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = command(*two_processes, *training, "--checkpoint", tmp_path / "two.pt", program="torchrun", env=on_loopback)
    assert done.returncode == 0, done.stderr
    gaze_train(*training, "--checkpoint", tmp_path / "one.pt")

    alone = np.genfromtxt(tmp_path / "one.curves.csv", delimiter=",", names=True)
    together = np.genfromtxt(tmp_path / "two.curves.csv", delimiter=",", names=True)
    # The first process starts on the same batch as a lone one, and then feels the second's gradients.
    assert together[0].tolist() == pytest.approx(alone[0].tolist(), abs=1e-3)
    assert abs(together["error_deg"][2] - alone["error_deg"][2]) > 0.002
