import pytest

from app.storage import finding
from app.storage.finding import find_recordings
from models.errors import UserError
from tests.systems import needs_links


def make(root, *files):
    for file in files:
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).touch()


def test_recordings_are_found_at_any_depth_and_by_either_file(tmp_path):
    make(tmp_path, "P10/recording.json", "P2/gaze.csv", "day 2/morning/P3/gaze.csv", "notes/plan.txt")
    found = find_recordings([tmp_path])
    assert found.recordings == [tmp_path / "P2", tmp_path / "P10", tmp_path / "day 2/morning/P3"]
    assert found.problems == []


@needs_links
def test_a_recording_is_found_once_however_many_ways_lead_to_it(tmp_path):
    make(tmp_path, "study/P1/gaze.csv", "study/.Trash/P0/gaze.csv")
    study = tmp_path / "study"
    (study / "loop").symlink_to(study)
    (study / "shortcut").symlink_to(study / "P1")
    assert find_recordings([study, study / "P1"]).recordings == [study / "P1"]


def test_a_folder_with_no_recording_is_named(tmp_path, home):
    make(tmp_path, "study/P1/gaze.csv")
    assert find_recordings([tmp_path / "study", home]).problems == [f"There is no recording in {home}."]


def test_a_vast_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "MAX_FOLDERS", 3)
    make(tmp_path, *(f"{number}/gaze.csv" for number in range(5)))
    with pytest.raises(UserError, match="choose the study's own folder"):
        find_recordings([tmp_path])
