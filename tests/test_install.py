"""The product as users install it: in an environment of its own, outside the checkout, without torch."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
INSTALLER = dict(os.environ)
"""With the real home, where pip finds its settings and its cache."""


@pytest.fixture(scope="module")
def run(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    outside = {name: value for name, value in INSTALLER.items() if name != "PYTHONPATH"}

    def succeed(program, *arguments):
        done = command(*arguments, program=folder / "env/bin" / program, cwd=folder, env=outside)
        assert done.returncode == 0, done.stderr
        return done.stdout

    succeed(Path(sys.executable), "-m", "venv", "env")
    return succeed


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_calibrates_and_processes_a_real_case(real_data, run, tmp_path, origin):
    if origin == "wheel":
        run("pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    run("pip", "uninstall", "--yes", "arenet-gaze-tracker")
    run("pip", "install", "--no-compile", next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}")
    assert "torch" not in run("pip", "list")
    assert "site-packages" in run("python", "-c", "import app; print(app.__file__)")

    case, profile = real_data / "cases/head-turning", tmp_path / "case.gazeprofile"
    size = "{width_px}x{height_px}".format(**json.loads((case / "screen.json").read_text()))
    run(
        "gaze-tracker",
        "calibrate",
        case / "calibration",
        "--targets",
        case / "calibration.csv",
        "--screen",
        size,
        "--profile",
        profile,
    )
    run("gaze-tracker", "process", case / "test", "--profile", profile, "--out", tmp_path / "out")
    gaze, truth = (
        np.genfromtxt(path, delimiter=",", names=True) for path in (tmp_path / "out/gaze.csv", case / "truth.csv")
    )
    errors_px = np.hypot(gaze["x_px"] - truth["x_px"], gaze["y_px"] - truth["y_px"])
    assert np.isfinite(errors_px).mean() > 0.9 and np.nanmean(errors_px) < 0.08 * np.hypot(2560, 1440)
