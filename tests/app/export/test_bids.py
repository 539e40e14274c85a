import json
import os
import re
from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.export.bids.subjects import name_subjects
from app.export.formats import format_named
from app.export.options import ExportOptions
from app.storage.event_log import LoggedEvent

SECOND_RUN = "sub-*/beh/sub-*_task-viewing_run-2"


def read_compressed(dataset, suffix):
    """A table that has no header, under the names that its sidecar gives."""
    (sidecar,) = dataset.glob(f"{SECOND_RUN}_recording-eye1_{suffix}.json")
    columns = json.loads(sidecar.read_text())["Columns"]
    return pd.read_csv(sidecar.with_suffix(".tsv.gz"), sep="\t", names=columns, keep_default_na=False)


@pytest.mark.slow
def test_the_bids_validator_finds_no_error(export, command):
    offline = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
    done = command(export("bids"), "--format", "json", program="bids-validator-deno", env=offline)
    found = json.loads(done.stdout)
    assert [issue for issue in found["issues"]["issues"] if issue["severity"] == "error"] == []
    assert len(found["summary"]["subjects"]) == 3


def test_the_gaze_is_at_the_cameras_rate_and_missing_in_a_blink(export):
    gaze = read_compressed(export("bids"), "physio")
    assert gaze["timestamp"].diff().mean() == pytest.approx(1000 / 30, abs=0.01)
    assert float(gaze["x_coordinate"][0]) == pytest.approx(500, abs=20)
    assert gaze["x_coordinate"][41] == gaze["y_coordinate"][41] == "n/a"


def test_fixations_and_blinks_start_in_milliseconds_and_last_in_seconds(export):
    events = read_compressed(export("bids"), "physioevents")
    assert events["trial_type"].tolist() == ["fixation", "blink", "fixation"]
    assert events["onset"][1] == pytest.approx(40 * 1000 / 30, abs=0.01)
    assert events["duration"][1] == 0.1


def test_a_stimulus_has_its_time_place_and_picture(export):
    dataset = export("bids")
    (path,) = dataset.glob(f"{SECOND_RUN}_events.tsv")
    events = pd.read_csv(path, sep="\t", index_col="trial_type")
    assert events.index.tolist() == ["recording", "stimulus", "marker", "stimulus_end"]
    stimulus = events.loc["stimulus"]
    assert stimulus[["onset", "duration"]].tolist() == [0.1, 2.4]
    assert stimulus[["x_px", "y_px", "width_px", "height_px"]].tolist() == [240, 0, 1440, 1080]
    assert (dataset / "stimuli" / stimulus["stim_file"]).exists()


@pytest.fixture
def dataset_of(results_of, tmp_path):
    def write(*folders):
        format_named("bids").load().write(results_of(*folders), tmp_path / "dataset", ExportOptions())
        return tmp_path / "dataset"

    return write


def read_text_table(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def test_each_subject_has_a_key_and_the_same_label_whoever_else_is_there(record, dataset_of, tmp_path):
    def subjects(*folders):
        table = read_text_table(dataset_of(*folders) / "participants.tsv")
        return dict(zip(table["name"], table["participant_id"], strict=True))

    names = ["李明", "Иван", "P01", "P-01"]
    folders = [record(tmp_path / "study" / name, name) for name in names]
    everyone = subjects(*folders)
    assert set(everyone) == set(names)
    assert everyone["P01"] == "sub-P01"
    assert {path.name for path in (tmp_path / "dataset").glob("sub-*")} == set(everyone.values())
    assert subjects(*reversed(folders)) == everyone
    assert subjects(folders[1]) == {"Иван": everyone["Иван"]}


def test_labels_do_not_depend_on_the_order_of_the_names():
    assert name_subjects(["李明", "Иван"]) == name_subjects(["Иван", "李明"])


@given(names=st.sets(st.text("aAé李 -x1", max_size=4)))
def test_labels_are_valid_and_differ_in_any_letter_case(names):
    labels = name_subjects(names).values()
    assert all(re.fullmatch("sub-[A-Za-z0-9]+", label) for label in labels)
    assert len({label.lower() for label in labels}) == len(names)


def test_a_marker_is_changed_only_if_a_spreadsheet_would_run_it(start_recording, dataset_of):
    plain = ["-1", "+0.50", "-1e-3", "#4", "'tis", "-left"]
    formulas = ["=1+1", "-1+cmd|x", "@SUM(A1)"]
    recorder = start_recording([(5, 5)] * 9)
    for label in plain + formulas:
        recorder.log(LoggedEvent(5000, "marker", label=label))
    recorder.finish()
    (path,) = dataset_of(recorder.folder).rglob("*_events.tsv")
    assert read_text_table(path)["label"][1:].tolist() == plain + [f"'{formula}" for formula in formulas]


@pytest.mark.parametrize(
    ("validation", "expected"),
    [
        ({}, {"AverageCalibrationError": 1.0}),
        ({"model_sha256": "other weights"}, {"EarlierAverageCalibrationError": 1.0}),
        ({"accuracy_deg": None}, {}),
    ],
)
def test_the_accuracy_is_dated_and_is_in_bids_own_field_only_if_it_holds(
    record, dataset_of, tmp_path, validation, expected
):
    folder = record(tmp_path / "Ann", validation=validation, started=datetime(2027, 1, 4, 10, 30, tzinfo=UTC))
    (path,) = dataset_of(folder).rglob("*_physio.json")
    sidecar = json.loads(path.read_text())
    assert {name: value for name, value in sidecar.items() if "Average" in name} == expected
    assert sidecar["CalibrationErrorMeasured"] == "2027-01-04T10:25:00+00:00"
    assert sidecar["CalibrationErrorAgeHours"] == 0.083


def test_a_recording_with_no_samples_does_not_stop_the_rest(record, dataset_of, tmp_path):
    dataset = dataset_of(record(tmp_path / "1", "Ann"), record(tmp_path / "2", "Bo", points=[]))
    assert [path.parts[-3] for path in dataset.rglob("*_physio.json")] == ["sub-Ann"]
