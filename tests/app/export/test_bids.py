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
from app.storage.recording import read_info
from app.study.people import People
from app.study.progress import find_progress
from app.study.roster import Roster
from app.study.slideshow import Part, Slideshow
from app.study.stimulus import Stimulus
from app.study.trial import trial_event

SECOND_RUN = "sub-*/beh/sub-*_task-viewing_run-2"


def read_compressed(dataset, suffix):
    """A table that has no header, under the names that its sidecar gives."""
    (sidecar,) = dataset.glob(f"{SECOND_RUN}_recording-eye1_{suffix}.json")
    columns = json.loads(sidecar.read_text())["Columns"]
    return pd.read_csv(sidecar.with_suffix(".tsv.gz"), sep="\t", names=columns, keep_default_na=False)


@pytest.fixture
def validate(command):
    """Gives the codes of the validator's issues by their severity, and the subjects that it found."""

    def run(dataset):
        offline = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
        found = json.loads(command(dataset, "--format", "json", program="bids-validator-deno", env=offline).stdout)
        codes = {"error": set(), "warning": set()}
        for issue in found["issues"]["issues"]:
            codes[issue["severity"]].add(issue["code"])
        return codes, found["summary"]["subjects"]

    return run


@pytest.mark.slow
def test_the_bids_validator_finds_no_error(export, validate):
    codes, subjects = validate(export("bids"))
    assert codes["error"] == set()
    assert len(subjects) == 3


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


@pytest.fixture
def take_part(plan_for, start_recording):
    """Records a study's slideshow. Each of `endings` is a trial's milliseconds and response, and then it is stopped."""

    def run(study, participant, endings):
        plan = plan_for(study, participant, find_progress(Roster(study.folder), participant))
        folder = study.folder / f"sitting {len(Roster(study.folder).recordings)}"
        recorder = start_recording([(5, 5)] * 400, participant, folder=folder)
        slideshow = Slideshow(plan.run, 60, recorder.log)
        time_ms = 5000
        for shown_ms, response in endings:
            slideshow.move_on()
            if slideshow.slide.part is Part.CROSS:
                slideshow.drawn(time_ms)
                time_ms += 1000
                slideshow.move_on()
            slideshow.drawn(time_ms)
            time_ms += shown_ms
            slideshow.finish(time_ms, response)
        slideshow.move_on()
        slideshow.drawn(time_ms)
        recorder.finish()
        read_info(folder).model_copy(update={"run": plan.run.info}).save(folder)

    return run


def read_trials(dataset, run="sub-Ann_task-viewing_run-1"):
    (path,) = dataset.rglob(f"{run}_events.tsv")
    return pd.read_csv(path, sep="\t").dropna(subset="trial")


def read_under_typed_names(path):
    """The researcher's own columns of a table, found through its sidecar."""
    sidecar = json.loads(path.with_suffix(".json").read_text())
    table = read_text_table(path)
    return {sidecar[name]["LongName"]: table[name].tolist() for name in table if "LongName" in sidecar.get(name, {})}


def test_a_trials_row_has_its_design_and_its_response(make_study, take_part, dataset_of, picture, tmp_path):
    (tmp_path / "study/stimuli").mkdir(parents=True)
    (tmp_path / "study/stimuli/a.png").write_bytes(picture(0))
    study = make_study(
        {"text": "Ready?"},
        {"stimulus": "a.png", "seconds": "2", "block": "learn", "condition": "old", "Set size": "4"},
        {"text": "Seen it?", "choices": "yes|never", "block": "recall", "condition": "new", "Set size": "8"},
    )
    take_part(study, "Ann", [(750, "space"), (2000, ""), (1234, "never")])
    dataset = dataset_of(study.folder)
    expected = {
        "onset": [0, 1.75, 3.75],
        "duration": [0.75, 2, 1.234],
        "trial": [1, 2, 3],
        "kind": ["text", "image", "question"],
        "block": [None, "learn", "recall"],
        "condition": [None, "old", "new"],
        "response": ["space", None, "never"],
        "response_time": [0.75, None, 1.234],
        "set_size": [None, 4, 8],
    }
    trials = read_trials(dataset)
    found = trials[list(expected)].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected), check_dtype=False)
    assert " ".join(trials.columns) == (
        "onset duration trial_type stim_file label x_px y_px width_px height_px condition "
        "trial kind block response response_time finished set_size"
    )


def test_a_trial_that_was_broken_off_is_in_both_runs(make_study, take_part, dataset_of):
    study = make_study({"text": "One"}, {"text": "Two"})
    take_part(study, "Ann", [(500, "a")])
    take_part(study, "Ann", [(600, "b")])
    dataset = dataset_of(study.folder)
    first, second = (read_trials(dataset, f"*run-{run}")[["trial", "finished"]].values.tolist() for run in (1, 2))
    assert first == [[1, "yes"], [2, "no"]]
    assert second == [[2, "yes"]]


def test_a_scripts_trials_have_the_numbers_that_the_other_tables_give(start_recording, dataset_of, screen):
    recorder = start_recording([(5, 5)] * 100, "Ann")
    recorder.log(trial_event(5100, "replaced at once", "", screen))
    recorder.log(LoggedEvent(5100, "marker", label="go"))
    recorder.log(trial_event(5100, "search", "easy", screen))
    recorder.log(Stimulus("rec, screenshot 1", 16, 9, "a.jpg").onset(5100, screen))
    recorder.log(trial_event(5900, "search", "hard", screen))
    recorder.finish()
    trials = read_trials(dataset_of(recorder.folder)).fillna({"condition": ""})
    assert trials[["trial", "label", "condition"]].values.tolist() == [
        [1, "search", "easy"],
        [2, "rec, screenshot 1", ""],
        [3, "search", "hard"],
    ]


@pytest.mark.parametrize(
    ("typed_name", "cells", "name"),
    [
        ("Age", ["23.5", "89", ""], "age"),
        ("age", ["23", "90", ""], "age_2"),
        ("age", ["23", "18-25", ""], "age_2"),
        ("Sex", ["F", "male", "n/a"], "sex"),
        ("sex", ["F", "w", ""], "sex_2"),
        ("handedness", ["Left", "r", "AMBIDEXTROUS"], "handedness"),
        ("handedness", ["left", "both", ""], "handedness_2"),
        ("name", ["A", "B", "C"], "name_2"),
    ],
)
def test_a_participants_column_has_a_reserved_name_only_if_its_values_fit(
    make_study, record, dataset_of, typed_name, cells, name
):
    study = make_study()
    for participant, cell in zip(["Ann", "Bo", "Cy"], cells, strict=True):
        record(study.folder / participant, participant)
        People(study.folder).set_cells([participant], typed_name, cell)
    table = read_text_table(dataset_of(study.folder) / "participants.tsv")
    assert table.columns.tolist() == ["participant_id", "name", "flags", name]
    assert table[name].tolist() == [cell or "n/a" for cell in cells]


def test_notes_folders_and_whoever_is_excluded_stay_out(make_study, take_part, dataset_of):
    study = make_study({"text": "One"})
    for participant in ("P01", "Secret Person"):
        take_part(study, participant, [(500, "a")])
    people = People(study.folder)
    people.set_cells(["P01"], "notes", "Secret note")
    people.set_cells(["P01"], "group", "control")
    people.set_cells(["Secret Person"], "group", "Secret group")
    people.set_cells(["Secret Person"], "excluded_because", "Secret reason")
    files = [path for path in dataset_of(study.folder).rglob("*") if path.suffix in (".tsv", ".json")]
    written = " ".join(f"{path.name} {path.read_text()}" for path in files)
    assert "control" in written
    assert "Secret" not in written
    assert "sitting 0" not in written


@pytest.mark.slow
def test_awkward_own_columns_keep_their_values_in_a_valid_dataset(make_study, take_part, dataset_of, validate, hostile):
    awkward = ["HED", "TaskName", "size", "constructor", "?", "!", "цвет", 'a "b" c', hostile]
    of_trials = ["onset", "trial", "trial_2", "response_time", "stim_file", "channel", *awkward]
    of_people = ["age", "sex", "handedness", "species", "strain_rrid", "name", "flags", *awkward]
    trial_cells = {name: f'trial\'s "{number}"' for number, name in enumerate(of_trials)}
    people_cells = {name: f"person's {number}" for number, name in enumerate(of_people)} | {"Age": "30"}
    study = make_study({"text": "One", **trial_cells})
    pd.DataFrame([{"participant": "Ann", **people_cells}]).to_csv(study.folder / "participants.csv", index=False)
    take_part(study, "Ann", [(500, "=")])
    dataset = dataset_of(study.folder)

    codes, _ = validate(dataset)
    assert codes["error"] == set()
    assert [code for code in codes["warning"] if code.startswith("TSV")] == []

    (events,) = dataset.rglob("*_events.tsv")
    assert {name: cells[1] for name, cells in read_under_typed_names(events).items()} == trial_cells
    assert {
        name: cells[0] for name, cells in read_under_typed_names(dataset / "participants.tsv").items()
    } == people_cells
    assert read_trials(dataset)[["onset", "trial", "response_time"]].values.tolist() == [[0, 1, 0.5]]
