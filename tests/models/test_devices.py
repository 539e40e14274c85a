"""The GPU here is a stand-in: a session that names CUDA as its provider, and runs on the processor or fails."""

import numpy as np
import pytest

from models import onnx_network, onnx_session
from models.errors import UserError
from models.network import LabelledEyes, load_network

GPU = "GPU (CUDA)"


@pytest.fixture
def install(monkeypatch):
    def install_gpu(cuda):
        def open_session(content, on_gpu):
            session = onnx_session.open_session(content)
            if on_gpu and cuda != "missing":
                session.get_providers = lambda: [onnx_session.CUDA, onnx_session.CPU]
            if on_gpu and cuda == "without cuDNN":
                session.run = fail
            return session

        monkeypatch.setattr(onnx_network, "has_gpu", lambda: cuda is not None)
        monkeypatch.setattr(onnx_network, "open_session", open_session)

    def fail(*_):
        raise onnx_session.onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented("cuDNN is unavailable")

    return install_gpu


@pytest.mark.parametrize("device, runs_on", [("auto", GPU), ("gpu", GPU), ("cpu", "processor")])
def test_the_choice_holds_for_the_adapted_network_too(install, device, runs_on):
    install("working")
    network = load_network(device=device)
    patches = np.random.default_rng(0).integers(0, 256, (8, 2, 36, 60), np.uint8)
    eyes = LabelledEyes(patches, head=np.zeros((8, 2, 2)), gaze=np.zeros((8, 2, 2)), shares=np.ones(8))
    assert network.device == network.adapted_to(eyes).device == runs_on


@pytest.mark.parametrize(
    "cuda, cause", [(None, "no NVIDIA GPU"), ("missing", "CUDA cannot run"), ("without cuDNN", "CUDA cannot run")]
)
def test_a_gpu_that_cannot_run_the_network_is_passed_over_unless_it_was_asked_for(install, cuda, cause):
    install(cuda)
    assert load_network().device == "processor"
    with pytest.raises(UserError, match=cause):
        load_network(device="gpu")
