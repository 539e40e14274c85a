import numpy as np
import pytest
import torch
from torch import nn

from training.fitting.checkpoint import load_arenet
from training.network.arenet import build_arenet
from training.network.onnx_file import export
from training.network.recipe import Preset, Recipe, Variant


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return torch.rand(3, 2, 36, 60) * 255, torch.randn(3, 2, 2) * 0.2


def test_a_mirrored_pair_gets_the_mirrored_gaze(inputs):
    network, (patches, head), mirror = build_arenet(Recipe(width=8)).eval(), inputs, torch.tensor([1, -1])
    plain, mirrored = network(patches, head), network(patches.flip(1, 3), head.flip(1) * mirror)
    assert torch.allclose(mirrored.gaze, plain.gaze.flip(1) * mirror, atol=1e-5)


def test_the_papers_preset_has_the_papers_layers():
    with torch.device("meta"):
        layers = list(build_arenet(Recipe(preset=Preset.PAPER, width=64)).modules())
    assert [layer.out_channels for layer in layers if isinstance(layer, nn.Conv2d)] == [64, 64, 128, 128, 256, 256] * 6
    shapes = [tuple(layer.weight.shape) for layer in layers if isinstance(layer, nn.Linear)]
    assert shapes.count((1000, 256 * 4 * 7)) == 6 and shapes.count((500, 1000)) == 7 and (6, 1506) in shapes


@pytest.mark.parametrize("preset", Preset)
@pytest.mark.parametrize("variant", Variant)
def test_only_single_eye_ignores_the_other_eye_and_only_are_net_chooses(inputs, preset, variant):
    network, (patches, head) = build_arenet(Recipe(preset=preset, variant=variant, width=4)).eval(), inputs
    before = network(patches, head)
    patches[:, 1] = 0
    assert torch.equal(network(patches, head).gaze[:, 0], before.gaze[:, 0]) == (variant == Variant.SINGLE_EYE)
    assert (before.reliability == 0.5).all() == (variant != Variant.ARE_NET)


@pytest.mark.parametrize("preset", Preset)
def test_an_exported_network_loads_back_into_torch(inputs, preset, tmp_path):
    network = build_arenet(Recipe(preset=preset, width=4))
    network(*inputs)  # Gives the normalisations statistics of their own.
    export(network, tmp_path / "model.onnx")
    for found, expected in zip(load_arenet(tmp_path / "model.onnx")(*inputs), network(*inputs), strict=True):
        assert np.allclose(found.detach(), expected.detach(), atol=1e-6)
