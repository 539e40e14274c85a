import os
import shutil

import pytest

from app.analysis.opening import open_study
from models.errors import UserError


def test_recordings_in_subfolders_count(record, results_of, tmp_path):
    record(tmp_path / "study/1", "Ann")
    record(tmp_path / "study/Tuesday/morning/2", "Bo")
    results = results_of(tmp_path / "study")
    assert results.participants == ["Ann", "Bo"]
    assert results.notes() == []


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("recording.json", None, "recording.json is missing"),
        ("recording.json", "{", "is damaged"),
        ("recording.json", '{"version": 99}', "newer Gaze Tracker"),
        ("gaze.csv", None, "There is no file"),
        ("gaze.csv", "time_ms,x_px,y_px\n0,left,5\n", "Line 2"),
        ("events.csv", "time_ms,event,x_px,y_px\n0,stimulus,,\n", "Line 2"),
    ],
)
def test_a_recording_that_cannot_be_read_is_named_and_the_rest_open(record, results_of, tmp_path, file, content, cause):
    record(tmp_path / "study/whole", "Ann")
    path = record(tmp_path / "study/broken", "Bo") / file
    path.unlink()
    if content:
        path.write_text(content)
    results = results_of(tmp_path / "study")
    assert results.participants == ["Ann"]
    (note,) = results.notes()
    assert note.startswith("Left out broken.")
    assert cause in note


def test_a_study_is_refused_only_if_nothing_in_it_can_be_read(record, tmp_path):
    (record(tmp_path / "study/broken") / "recording.json").write_text("{")
    with pytest.raises(UserError, match="is damaged"):
        open_study([tmp_path / "study"])


def test_a_recording_that_lost_its_events_is_not_taken_for_one_of_the_bare_screen(record, results_of, tmp_path):
    folder = record(tmp_path / "1", "Ann", shown={0: ("page", 16, 9, "a.png")}, pictures={"a.png": b""})
    (folder / "events.csv").unlink()
    results = results_of(folder)
    assert results.viewings == {}
    assert results.qualities[0].flags == "ended early"


def test_the_areas_of_every_study_and_subfolder_are_found(record, tmp_path):
    record(tmp_path / "pilot/1")
    record(tmp_path / "main/Tuesday/2")
    paths = [tmp_path / folder / "areas.csv" for folder in ("main", "main/Tuesday", "pilot")]
    for path in paths:
        path.touch()
    shutil.copy(paths[0], tmp_path)  # Above what is opened, so it is another study's.
    assert set(open_study([tmp_path / "pilot", tmp_path / "main"]).areas_files) == set(paths)


def test_damaged_known_looks_cost_a_recording_only_its_running_accuracy(record, results_of, tmp_path):
    (record(tmp_path / "study/1", "Ann") / "known_looks.csv").write_text("time_ms,kind\nsoon,click\n")
    results = results_of(tmp_path / "study")
    assert results.participants == ["Ann"]
    (note,) = results.notes()
    assert note.startswith("1 has no running accuracy.")
    assert "known_looks.csv" in note


def test_opening_a_study_completes_a_recording_that_was_cut_off(start_recording):
    folder = start_recording([(5, 5)] * 9).folder
    os.utime(folder / "gaze.csv", (0, 0))
    open_study([folder])
    assert (folder / "fixations.csv").exists()
