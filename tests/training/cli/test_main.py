"""The installed program, in a process of its own."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("kind", "path", "expected"), [("mpiigaze", "p.npz", "gaze (n, 2)"), ("cases", "", "truth.csv")]
)
def test_data_in_another_layout_is_told_the_right_one(command, tmp_path, kind, path, expected):
    np.savez(tmp_path / "p.npz", image=np.zeros(3))
    (tmp_path / "case").mkdir()
    (tmp_path / "case/screen.json").write_text("{}")
    done = command("evaluate", kind, tmp_path / path, program="gaze-train")
    assert done.returncode == 1
    assert expected in done.stderr
    assert "Traceback" not in done.stderr
