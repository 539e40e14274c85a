import pytest
import torch
from torch import nn

from training.network.arenet import build_arenet
from training.network.recipe import Preset, Recipe, Variant


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    patches = torch.rand(3, 2, 36, 60) * 255
    head = torch.randn(3, 2, 2) * 0.2
    return patches, head


def test_a_mirrored_pair_gets_the_mirrored_gaze(inputs):
    patches, head = inputs
    network = build_arenet(Recipe(width=8)).eval()

    def mirror(angles):
        return angles.flip(1) * torch.tensor([1, -1])

    plain = network(patches, head)
    mirrored = network(patches.flip(1, 3), mirror(head))
    assert torch.allclose(mirrored.gaze, mirror(plain.gaze), atol=1e-5)


@pytest.mark.slow
def test_the_papers_preset_has_the_papers_layers():
    with torch.device("meta"):
        layers = list(build_arenet(Recipe(preset=Preset.PAPER, width=64)).modules())
    channels = [layer.out_channels for layer in layers if isinstance(layer, nn.Conv2d)]
    assert channels == [64, 64, 128, 128, 256, 256] * 6
    sizes = [(layer.in_features, layer.out_features) for layer in layers if isinstance(layer, nn.Linear)]
    assert sizes.count((256 * 4 * 7, 1000)) == 6
    assert sizes.count((1000, 500)) == 7
    assert (1506, 6) in sizes


@pytest.mark.parametrize("preset", Preset)
@pytest.mark.parametrize("variant", Variant)
def test_only_single_eye_ignores_the_other_eye_and_only_are_net_chooses(inputs, preset, variant):
    patches, head = inputs
    network = build_arenet(Recipe(preset=preset, variant=variant, width=4)).eval()
    before = network(patches, head)
    patches[:, 1] = 0
    after = network(patches, head)

    ignores_right_eye = torch.equal(after.gaze[:, 0], before.gaze[:, 0])
    assert ignores_right_eye == (variant == Variant.SINGLE_EYE)
    prefers_an_eye = (before.reliability != 0.5).any()
    assert prefers_an_eye == (variant == Variant.ARE_NET)
