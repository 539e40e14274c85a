"""The product as users install it: in an environment of its own, outside the checkout, without torch."""

import os
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
INSTALLERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
"""With the real home, where pip finds its settings and its cache."""
TIMEOUT_S = 900
"""The first install may have to download every dependency."""


@pytest.fixture(scope="module")
def run(command, tmp_path_factory):
    """Runs a program of a new environment, which must succeed, and gives what it printed."""
    folder = tmp_path_factory.mktemp("installed")

    def succeed(program, *arguments):
        executable = folder / "env" / Path(sysconfig.get_path("scripts")).name / program
        done = command(*arguments, program=executable, cwd=folder, env=INSTALLERS_ENVIRONMENT, timeout=TIMEOUT_S)
        assert done.returncode == 0, done.stderr
        return done.stdout

    succeed(Path(sys.executable), "-m", "venv", "env")
    return succeed


@pytest.mark.timeout(TIMEOUT_S)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_calibrates_processes_and_reports(run, footage, tmp_path, origin):
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run("pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    run("pip", "uninstall", "--yes", "arenet-gaze-tracker")
    run("pip", "install", "--no-compile", package)
    assert "torch" not in run("pip", "list")
    assert "site-packages" in run("python", "-c", "import app; print(app.__file__)")

    profile = "--profile", tmp_path / "person.gazeprofile"
    targets = "--targets", footage / "calibration.csv"
    run("gaze-tracker", "calibrate", footage / "calibration", *targets, "--screen", "1920x1080", *profile)
    run("gaze-tracker", "process", footage / "test", *profile, "--out", tmp_path / "out")
    points_px = pd.read_csv(tmp_path / "out/gaze.csv")[["x_px", "y_px"]]
    truth_px = pd.read_csv(footage / "test.csv")[["x_px", "y_px"]]
    assert np.linalg.norm(points_px - truth_px, axis=1).mean() < 75

    run("gaze-tracker", "report", tmp_path / "out", "--out", tmp_path / "report.html")
    assert "Data quality" in (tmp_path / "report.html").read_text("utf-8")
