"""Training the network on one person's eyes, without torch."""

import numpy as np
import pytest
import torch

from models.adaptation.trainable import TrainableNetwork
from models.head import generic_face
from models.network import SHIPPED_WEIGHTS, LabelledEyes, load_network
from models.observe import observe
from training.network.arenet import build_arenet
from training.network.onnx_file import export, load_exported
from training.network.recipe import Preset, Recipe


@pytest.fixture(scope="module")
def eyes(samples, network):
    """Eyes that turn a third farther than the network thinks."""
    observed = observe([each.face for each in samples["calibration"]], generic_face(), network)
    mean = observed.network_gaze.mean(axis=0)
    gaze = mean + 1.33 * (observed.network_gaze - mean)
    return LabelledEyes(observed.patches, observed.head, gaze, np.ones(len(gaze)))


def errors_deg(network, eyes):
    return np.degrees(np.linalg.norm(network.infer(eyes.patches, eyes.head).gaze - eyes.gaze, axis=-1)).mean(axis=1)


def test_the_gradients_are_those_that_torch_finds(eyes):
    slopes = np.random.default_rng(0).normal(size=eyes.gaze.shape)
    found = TrainableNetwork(SHIPPED_WEIGHTS.read_bytes()).gradients(eyes.patches, eyes.head, lambda gaze: slopes)

    reference = load_exported(SHIPPED_WEIGHTS)
    estimate = reference(torch.tensor(eyes.patches).float(), torch.tensor(eyes.head).float())
    estimate.gaze.backward(torch.tensor(slopes).float())
    expected = {name: each.grad for name, each in reference.named_parameters() if each.ndim > 1}
    assert set(found) == {name for name, gradient in expected.items() if gradient is not None}
    for name, gradient in found.items():
        assert np.linalg.norm(gradient - expected[name].numpy()) < 0.01 * np.linalg.norm(gradient), name


def test_a_copy_learns_the_labels_that_count_and_the_original_stays_as_it_was(eyes, network):
    before_deg = errors_deg(network, eyes)
    is_spoiled = np.arange(len(eyes.gaze)) < 3
    spoiled = eyes._replace(gaze=eyes.gaze + 0.4 * is_spoiled[:, None, None], shares=1.0 * ~is_spoiled)
    after_deg = errors_deg(network.adapted_to(spoiled), eyes)
    assert after_deg[~is_spoiled].mean() < 0.4 * before_deg[~is_spoiled].mean()
    assert after_deg[is_spoiled].mean() < 3
    assert np.array_equal(errors_deg(network, eyes), before_deg)
    assert np.array_equal(errors_deg(load_network().adapted_to(spoiled), eyes), after_deg)


def test_a_network_with_other_layers_is_used_as_it_is(eyes, tmp_path):
    export(build_arenet(Recipe(preset=Preset.PAPER, width=4)), tmp_path / "paper.onnx")
    paper = load_network(tmp_path / "paper.onnx")
    assert np.array_equal(errors_deg(paper.adapted_to(eyes), eyes), errors_deg(paper, eyes))
