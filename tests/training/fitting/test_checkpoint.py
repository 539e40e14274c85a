import pytest
import torch

from models.errors import UserError
from training.fitting.checkpoint import read_checkpoint


@pytest.mark.parametrize("content", [{"step": 3}, [1, 2], torch.zeros(2)], ids=["partial", "list", "tensor"])
def test_another_of_torchs_files_is_refused(tmp_path, content):
    torch.save(content, tmp_path / "run.pt")
    with pytest.raises(UserError, match="run.pt is damaged or is not a checkpoint"):
        read_checkpoint(tmp_path / "run.pt")
