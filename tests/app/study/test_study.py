import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from PIL import Image

from app.export.tables import TABLES
from app.storage.recording import read_recording
from app.study.adding import rows_for_files, rows_from_table
from app.study.changes import read_changes
from app.study.people import People
from app.study.roster import Roster
from app.study.settings import Settings
from app.study.study import Study
from models.errors import UserError

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def take_part(record, plan_for):
    """Saves a recording of a study's design as it now is, and gives its run."""

    def save(study, name):
        run = plan_for(study, name).run.info
        record(study.folder / f"2027-01-05 10.30.00 {name}", name, shown={0: ("a.png", 16, 9, "a.png")}, run=run)
        return run

    return save


def test_a_study_is_whole_after_it_has_moved_and_its_originals_are_gone(make_study, images, tmp_path, store, screen):
    study = make_study({"text": "=مرحبا\nשלום"}, images=images, image_seconds=4, shuffled=True)
    shutil.rmtree(images)
    moved = Study(study.folder.rename(tmp_path / "elsewhere"))
    assert moved.settings == Settings(image_seconds=4, shuffled=True)
    assert moved.design.trials[0].text == "=مرحبا\nשלום"
    assert len(store.prepare(moved.design, screen)) == 4
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in moved.folder.rglob("*.*"))


def test_opening_a_folder_of_older_recordings_writes_nothing_and_they_stay_whole(tmp_path, results_of):
    recording = shutil.copytree(FIXTURES / "version-2", tmp_path / "old/first")
    (tmp_path / "old/participants.csv").write_text("name,age\nKim,31\n")
    before = sorted(tmp_path.rglob("*"))
    assert not Study(tmp_path / "old").design.trials
    assert sorted(tmp_path.rglob("*")) == before
    Settings().save(tmp_path / "old")
    (name,) = Roster(tmp_path / "old").names
    People(tmp_path / "old").rename(name, "Q7")
    assert results_of(tmp_path / "old").participants == ["Q7"]
    assert read_recording(recording).info.version == 2
    assert "Kim" in next((tmp_path / "old").glob("participants until *")).read_text()


@pytest.mark.parametrize(
    ("settings", "cause"), [({"version": 2}, "newer"), ({"version": 1, "shufled": True}, "shufled"), ([], "cannot")]
)
def test_settings_that_cannot_be_followed_are_refused(tmp_path, settings, cause):
    (tmp_path / "study.json").write_text(json.dumps(settings))
    with pytest.raises(UserError, match=cause):
        Study(tmp_path)


def test_a_change_in_a_spreadsheet_is_not_overwritten(make_study):
    study = make_study({"text": "Hello"})
    (study.folder / "design.csv").write_text("text\nChanged\n")
    with pytest.raises(UserError, match="Another program"):
        study.insert([{"text": "Bye"}], at=1)
    assert [trial.text for trial in Study(study.folder).design.trials] == ["Changed"]


def test_a_workbook_is_the_design_until_the_window_changes_it(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Text", "Seconds"])
    workbook.active.append(["Hello", 2])
    workbook.save(tmp_path / "design.xlsx")
    Study(tmp_path).insert([{"text": "Bye"}], at=1)
    assert [(trial.text, trial.seconds) for trial in Study(tmp_path).design.trials] == [("Hello", 2), ("Bye", None)]
    next(tmp_path.glob("design until *.xlsx")).rename(tmp_path / "design.xlsx")
    with pytest.raises(UserError, match="both"):
        Study(tmp_path)


def test_two_files_of_one_name_stay_two_and_one_file_is_copied_once(make_study, images, tmp_path):
    study = make_study(images=images)
    Image.new("RGB", (9, 9)).save(tmp_path / "1 WIDE.png")
    rows = rows_for_files([tmp_path / "1 WIDE.png", images / "1 wide.png"], study.files)
    assert [row["stimulus"] for row in rows] == ["1 WIDE (2).png", "1 wide.png"]


def test_a_table_from_elsewhere_brings_its_files(make_study, images, tmp_path):
    (tmp_path / "list.csv").write_text(f"image,mood\ndésigns\\2 tall.jpg,sad\n{images}/1 wide.png,glad\n")
    study = make_study()
    study.insert(rows_from_table(tmp_path / "list.csv", study.files), at=0)
    shutil.rmtree(images)
    trials = Study(study.folder).design.trials
    assert [(trial.name, trial.condition) for trial in trials] == [("2 tall.jpg", "sad"), ("1 wide.png", "glad")]


def test_only_changes_after_someone_was_recorded_are_logged_and_the_results_say_so(
    make_study, images, take_part, results_of
):
    study = make_study(images=images, image_seconds=3)
    study.save_settings(Settings(image_seconds=4))
    take_part(study, "P01")
    assert not read_changes(study.folder)
    study.save_settings(Settings(image_seconds=5))
    Image.new("RGB", (90, 60)).save(study.folder / "stimuli/2 tall.jpg")
    (study.folder / "design.csv").write_text("stimulus,keys\n2 tall.jpg,\n1 wide.png,f\n")
    study = Study(study.folder)
    study.log_changes()
    logged = " ".join(each.change for each in read_changes(study.folder))
    for words in ("from “4.0” to “5.0”", "file size", "keys went from empty to “f”", "small.png” was removed", "order"):
        assert words in logged
    assert not any("same design" in note for note in results_of(study.folder).notes())
    take_part(study, "P02")
    assert any("first changed before P02" in note for note in results_of(study.folder).notes())


def test_whoever_is_excluded_is_left_out_and_the_next_takes_their_sides(make_study, images, take_part, results_of):
    study = make_study(images=images)
    assert [take_part(study, name).rotation for name in ("P01", "P02", "P03")] == [0, 1, 2]
    People(study.folder).set_cells(["p02"], "excluded_because", "Fell asleep")
    People(study.folder).set_cells(["P01"], "excluded_because", "no")
    assert take_part(study, "P04").rotation == 1
    results = results_of(study.folder)
    assert results.participants == ["P01", "P03", "P04"]
    assert "Left out P02, who is excluded: Fell asleep." in results.notes()


def test_a_renamed_participant_keeps_their_columns_and_leaves_no_old_name(make_study, images, take_part, results_of):
    study = make_study(images=images)
    for name in ("Kim Lee", "P02"):
        take_part(study, name)
    people = People(study.folder)
    people.set_cells(["Kim Lee"], "group", "=young")
    with pytest.raises(UserError, match="already has"):
        people.rename("Kim Lee", "p02")
    people.rename("kim lee", "P01")
    for path in study.folder.rglob("*"):
        assert "Kim" not in path.name and (path.is_dir() or b"Kim" not in path.read_bytes())
    table = TABLES["trials.csv"](results_of(study.folder))
    trials = pd.DataFrame(table.rows, columns=table.header)
    assert dict(zip(trials.participant, trials.group, strict=True)) == {"P01": "=young", "P02": ""}
