import numpy as np
import pytest
import torch

from models.errors import UserError
from models.network import SHIPPED_WEIGHTS, load_network
from training.network import onnx_file
from training.network.arenet import build_arenet
from training.network.recipe import Preset, Recipe


@pytest.mark.slow
@pytest.mark.parametrize("preset", Preset)
def test_an_exported_network_loads_back_into_torch(preset, tmp_path):
    torch.manual_seed(0)
    patches = torch.rand(3, 2, 36, 60) * 255
    head = torch.randn(3, 2, 2) * 0.2
    network = build_arenet(Recipe(preset=preset, width=4))
    network(patches, head)  # Gives the normalisations statistics of their own.
    onnx_file.export(network, tmp_path / "model.onnx")
    loaded = onnx_file.load_exported(tmp_path / "model.onnx")
    for found, expected in zip(loaded(patches, head), network(patches, head), strict=True):
        assert np.allclose(found.detach(), expected.detach(), atol=1e-6)


def test_the_shipped_file_gives_the_same_in_torch_as_in_the_app(noise_pairs):
    pairs = noise_pairs(4)
    network = onnx_file.load_exported(SHIPPED_WEIGHTS)
    by_torch = network(torch.tensor(pairs["patches"]).float(), torch.tensor(pairs["head"].copy()))
    by_app = load_network().infer(pairs["patches"], pairs["head"])
    for name, expected in by_app._asdict().items():
        assert np.allclose(getattr(by_torch, name).detach(), expected, atol=1e-3)


@pytest.mark.slow
def test_a_file_that_differs_from_torch_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_file, "TOLERANCE", 0)
    with pytest.raises(RuntimeError, match="differs from torch's"):
        onnx_file.export(build_arenet(Recipe(width=4)), tmp_path / "model.onnx")
    assert not list(tmp_path.glob("model*"))


def test_a_file_from_elsewhere_is_refused(tmp_path):
    (tmp_path / "model.onnx").write_text("not a network")
    with pytest.raises(UserError, match="is not from gaze-train export"):
        onnx_file.load_exported(tmp_path / "model.onnx")
