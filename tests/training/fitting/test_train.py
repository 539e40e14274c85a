import csv
from itertools import islice

import numpy as np
import pytest

from models.errors import UserError
from training.augment.film import filmed
from training.fitting.optimizers import PEAK_RATES
from training.fitting.train import train
from training.network.recipe import Preset, Recipe

pytestmark = pytest.mark.slow


def test_a_run_learns_resumes_exactly_and_writes_its_curves(people, tmp_path, monkeypatch):
    monkeypatch.setattr("training.fitting.train.CHECKPOINT_STEPS", 20)
    recipe = Recipe(width=8, steps=50, groups=4)
    whole = list(train([people], tmp_path / "whole.pt", recipe))
    assert whole[-1].error_deg < 0.8 * whole[0].error_deg

    list(islice(train([people], tmp_path / "cut.pt", recipe), 25))
    resumed = list(train([people], tmp_path / "cut.pt", recipe))
    assert resumed == whole[20:]

    rows = csv.DictReader((tmp_path / "cut.curves.csv").read_text().splitlines())
    written_deg = [float(row["error_deg"]) for row in rows]
    assert written_deg == pytest.approx([point.error_deg for point in whole], abs=1e-3)
    assert (tmp_path / "cut.curves.png").exists()

    with pytest.raises(UserError, match="width was 8"):
        next(train([people], tmp_path / "cut.pt", Recipe()))


def test_the_papers_shape_learns(people, tmp_path, monkeypatch):
    monkeypatch.setitem(PEAK_RATES, Preset.PAPER, 3e-3)
    recipe = Recipe(preset=Preset.PAPER, width=4, steps=120, groups=1, plain=True)
    one_person = [filmed(people[:1])]
    errors_deg = [point.error_deg for point in train([one_person], tmp_path / "run.pt", recipe)]
    assert np.mean(errors_deg[-10:]) < 0.8 * np.mean(errors_deg[:10])
