"""Each example, run as its user would against `gaze-tracker stream --demo`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from app.sources.demo import DemoCamera
from tests.systems import interrupt, needs_xvfb, start_interruptible

pytestmark = pytest.mark.slow
EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def port(tmp_path):
    """Of a stream of the simulated person, which records into the folder Study."""
    line = Path(sys.executable).with_name("gaze-tracker"), "stream", "--demo", "--open-gaze", "0"
    with start_interruptible([*line, "--out", tmp_path / "Study"], stdout=subprocess.PIPE, text=True) as running:
        try:
            yield next(text for text in running.stdout if "Open Gaze" in text).split(":")[-1].strip()
        finally:
            interrupt(running)
            running.communicate()
    assert running.returncode == 0


@pytest.fixture
def export_trials(command, tmp_path):
    def export():
        done = command("export", tmp_path / "Study", "--format", "tables", "--out", tmp_path / "tables")
        assert done.returncode == 0, done.stderr
        return pd.read_csv(tmp_path / "tables/trials.csv")

    return export


def test_a_script_records_three_trials_with_conditions_and_they_come_out_in_the_tables(port, export_trials):
    without_packages = "-S", "-I"
    subprocess.run([sys.executable, *without_packages, EXAMPLES / "gaze_client.py", "--port", port], check=True)
    trials = export_trials()
    assert trials[["participant", "trial", "stimulus", "condition"]].to_numpy().tolist() == [
        ["P01", 1, "face-1", "happy"],
        ["P01", 2, "face-2", "sad"],
        ["P01", 3, "face-3", "happy"],
    ]
    assert (trials.shown_ms > 1500).all() and (trials.fixation_count > 0).all()


@pytest.mark.skipif("PSYCHOPY_PYTHON" not in os.environ, reason="PSYCHOPY_PYTHON does not name a Python with PsychoPy")
def test_psychopy_calibrates_and_records_its_trials(port, export_trials):
    subprocess.run([os.environ["PSYCHOPY_PYTHON"], EXAMPLES / "psychopy_experiment.py", "--port", port], check=True)
    trials = export_trials()
    assert trials.stimulus.tolist() == ["river", "window", "lemon", "bridge"]
    assert sorted(trials.condition) == ["left", "left", "right", "right"]


@needs_xvfb
def test_the_pointer_clicks_where_the_gaze_rests(port):
    from pynput import keyboard, mouse

    person = DemoCamera()
    looked_at_px = np.unique(person.gazes_px[person.scanpath], axis=0)
    line = sys.executable, EXAMPLES / "gaze_pointer.py", "1920", "1080", "--dwell", "0.7", "--port", port
    clicks_px = []
    with mouse.Events() as heard, subprocess.Popen(line) as running:
        try:
            while len(clicks_px) < 2 and (event := heard.get(timeout=60)):
                if isinstance(event, mouse.Events.Click) and event.pressed:
                    clicks_px.append((event.x, event.y))
            keyboard.Controller().tap(keyboard.Key.esc)
            assert running.wait(60) == 0
        finally:
            running.kill()
    misses_px = np.linalg.norm(np.array(clicks_px)[:, None] - looked_at_px, axis=2)
    assert misses_px.min(axis=1).max() < 150
    assert len(set(misses_px.argmin(axis=1))) == 2
