import csv
import hashlib
import json
import os
from itertools import islice

import numpy as np
import pytest
import torch

from models.errors import UserError
from models.network import SHIPPED_WEIGHTS, load_network
from training.augment.crop import crop, roll_angles
from training.augment.film import filmed
from training.datasets.pairs import RENDERED_HEIGHT as HEIGHT
from training.datasets.pairs import RENDERED_WIDTH as WIDTH
from training.datasets.rendered import render_person
from training.fitting import train as training
from training.fitting.checkpoint import load_arenet
from training.fitting.optimizers import PEAK_RATES
from training.network.recipe import Preset, Recipe


def test_rendering_is_seeded(people):
    assert render_person(1).tobytes() == people[1].tobytes() != people[2].tobytes()


def test_rolling_a_patch_rolls_its_label_the_same_way():
    patch = np.zeros((HEIGHT, WIDTH), np.uint8)
    patch[HEIGHT // 2 - 1 : HEIGHT // 2 + 1, WIDTH // 2 + 15] = 255  # An iris to the picture's right: negative yaw.
    row = np.unravel_index(crop(patch, np.zeros(2), 1, 0.3).argmax(), (36, 60))[0]
    pitch = roll_angles(np.full((1, 2, 2), [0, -0.4]), np.array([0.3]))[0, 0, 0]
    assert row > 20 and pitch < -0.1


def test_a_run_learns_resumes_exactly_and_writes_its_curves(people, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_STEPS", 20)
    recipe = Recipe(width=8, steps=50, groups=8)
    whole = list(training.train([people], tmp_path / "whole.pt", recipe))
    list(islice(training.train([people], tmp_path / "cut.pt", recipe), 25))
    assert list(training.train([people], tmp_path / "cut.pt", recipe)) == whole[20:]
    assert whole[-1].error_deg < 0.8 * whole[0].error_deg
    rows = list(csv.DictReader((tmp_path / "cut.curves.csv").read_text().splitlines()))
    assert [float(row["error_deg"]) for row in rows] == pytest.approx([error for _, _, error in whole], abs=1e-3)
    assert (tmp_path / "cut.curves.png").exists()
    with pytest.raises(UserError, match="width was 8"):
        next(training.train([people], tmp_path / "cut.pt", Recipe()))


def test_the_papers_shape_learns(people, tmp_path, monkeypatch):
    monkeypatch.setitem(PEAK_RATES, Preset.PAPER, 3e-3)
    recipe = Recipe(preset=Preset.PAPER, width=4, steps=120, groups=2, plain=True)
    errors = [error for _, _, error in training.train([[filmed(people[:1])]], tmp_path / "run.pt", recipe)]
    assert np.mean(errors[-10:]) < 0.8 * np.mean(errors[:10])


def test_the_commands_go_from_nothing_to_one_onnx_file(gaze_train, tmp_path):
    gaze_train("render", tmp_path / "set", "--people", 2, "--workers", 1)
    gaze_train("train", tmp_path / "set", "--checkpoint", tmp_path / "run.pt", "--steps", 2, "--width", 8)
    gaze_train("export", tmp_path / "run.pt", "--out", tmp_path / "out/model.onnx")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["model.onnx"]
    estimates = load_network(tmp_path / "out/model.onnx").infer(np.zeros((1, 2, 36, 60), np.uint8), np.zeros((1, 2, 2)))
    assert estimates.reliability.sum() == pytest.approx(1)


def test_the_papers_full_size_trains_exports_and_runs_in_the_app(
    gaze_train, command, rendered_set, footage, profile_path, tmp_path
):
    run, model = tmp_path / "run.pt", tmp_path / "paper.onnx"
    gaze_train("train", rendered_set, "--checkpoint", run, "--preset", "paper", "--steps", 1, "--groups", 1)
    gaze_train("export", run, "--out", model)
    run.unlink()
    done = command("process", footage / "test", "--profile", profile_path, "--model", model, "--out", tmp_path / "out")
    assert done.returncode == 0 and "Gaze in 100%" in done.stdout and model.stat().st_size > 200e6
    used = json.loads((tmp_path / "out/recording.json").read_text())["model_sha256"]
    assert used == hashlib.sha256(model.read_bytes()).hexdigest()
    model.unlink()


def test_the_shipped_weights_are_fine_tuned_on_a_mix_of_datasets(gaze_train, mpiigaze, rendered_set, tmp_path):
    sets, run = (mpiigaze[0], rendered_set), tmp_path / "run.pt"
    gaze_train("train", *sets, "--fine-tune", SHIPPED_WEIGHTS, "--checkpoint", run, "--steps", 20, "--groups", 4)
    pairs = mpiigaze[1]["p00"]
    inputs = torch.tensor(pairs["patches"]).float(), torch.tensor(pairs["head"].copy())
    before, after = load_network().infer(pairs["patches"], pairs["head"]).gaze, load_arenet(run)(*inputs).gaze.detach()
    assert np.abs(after.numpy() - pairs["gaze"]).mean() < 0.8 * np.abs(before - pairs["gaze"]).mean()


def test_two_processes_train_one_network_on_batches_of_their_own(command, gaze_train, rendered_set, tmp_path):
    arguments = "train", rendered_set, "--steps", 3, "--width", 4, "--groups", 2, "--checkpoint"
    launch = "--nproc-per-node=2", "--standalone", "--local-addr=127.0.0.1", "-m", "training"
    done = command(
        *launch, *arguments, tmp_path / "two.pt", program="torchrun", env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    )
    assert done.returncode == 0, done.stderr
    gaze_train(*arguments, tmp_path / "one.pt")
    one, two = (np.loadtxt(tmp_path / f"{name}.curves.csv", delimiter=",", skiprows=1) for name in ("one", "two"))
    # The first process starts on the same batch as a lone one, and then feels the second's gradients.
    assert two[0] == pytest.approx(one[0], abs=1e-3) and abs(two[2, 2] - one[2, 2]) > 0.002
