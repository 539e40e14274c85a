"""A script's trials, from the log of events to every export."""

import numpy as np
import pandas as pd
import pytest

from app.analysis.areas import Area
from app.export.formats import format_named
from app.export.options import ExportOptions
from app.export.report.page import write_report
from app.storage.recording import read_recording
from app.study.trial import trial_event
from models.errors import UserError

FIRST_SAMPLE_MS = 5000
LEFT = 300, 500
RIGHT = 1500, 500
CHANGES = (0, "face", "happy"), (1000, "face", "sad"), (2000, "", ""), (2500, "house", "<b>")


@pytest.fixture
def folder(start_recording, screen):
    """A sample every 20 ms: a second on the left, and three on the right."""
    recorder = start_recording([LEFT] * 50 + [RIGHT] * 150)
    for time_ms, name, condition in CHANGES:
        recorder.log(trial_event(FIRST_SAMPLE_MS + time_ms, name, condition, screen))
    recorder.finish()
    return recorder.folder


@pytest.fixture
def export(folder, results_of, tmp_path):
    def write(name):
        area = Area("face", "Left half", [np.array([[0, 0], [960, 1080]])])
        format_named(name).load().write(results_of(folder).with_areas([area]), tmp_path / name, ExportOptions())
        return tmp_path / name

    return write


def test_the_tables_have_each_trial_and_keep_conditions_apart(export):
    tables = export("tables")
    trials = pd.read_csv(tables / "trials.csv")
    assert trials[["trial", "stimulus", "condition", "start_ms", "shown_ms"]].to_numpy().tolist() == [
        [1, "face", "happy", 0, 1000],
        [2, "face", "sad", 1000, 1000],
        [3, "house", "<b>", 2500, 1500],
    ]
    dwell_ms = pd.read_csv(tables / "area_results.csv").set_index("condition").dwell_ms
    assert dwell_ms.to_dict() == pytest.approx({"happy": 1000, "sad": 0}, abs=40)
    fixations = pd.read_csv(tables / "stimulus_fixations.csv")
    assert fixations.groupby("trial").x_px.last().tolist() == [300, 1500, 1500]


def test_the_other_exports_have_them_too(export):
    gaze = pd.read_csv(next(export("csv").glob("* Hz.csv")), keep_default_na=False).set_index("time_ms")
    assert gaze.condition[[980, 1000, 2000, 2500]].tolist() == ["happy", "sad", "", "<b>"]
    events = pd.read_csv(next(export("bids").rglob("*_events.tsv")), sep="\t").query("trial_type == 'trial'")
    assert events[["duration", "label", "condition"]].to_numpy().tolist()[:2] == [
        [1, "face", "happy"],
        [1, "face", "sad"],
    ]
    assert {path.name for path in export("heatmaps").glob("by-stimulus/*.png")} == {"face.png", "house.png"}


def test_a_condition_stays_text_in_the_report(folder, results_of, tmp_path):
    area = Area("house", "Door", [np.array([[0, 0], [960, 1080]])])
    write_report(results_of(folder).with_areas([area]), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "<td>&lt;b&gt;</td>" in page
    assert "<b>" not in page


def test_a_trial_with_no_place_is_named_by_its_line(folder):
    with (folder / "events.csv").open("a") as events:
        events.write("3000,trial,,,,,,,,late,\n")
    with pytest.raises(UserError, match="Line 6 .* trial's"):
        read_recording(folder)
