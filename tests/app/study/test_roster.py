import json

import pytest

from app.study.roster import Roster


def add_recording(folder, info):
    folder.mkdir(parents=True)
    (folder / "gaze.csv").touch()
    if info is not None:
        (folder / "recording.json").write_text(info)


@pytest.mark.parametrize(
    ("folder", "info"),
    [
        ("renamed", json.dumps({"participant": "p07"})),
        ("Monday/first", json.dumps({"participant": "P07"})),
        ("P07", json.dumps({"participant": ""})),
        ("2026-03-01 10.30.00 P07 simulated (2)", None),
        ("2026-03-01 10.30.00 P07", '{"partic'),
        ("2026-03-01 10.30.00 P07", "[]"),
    ],
)
def test_a_code_is_taken_however_its_recording_is_kept(tmp_path, folder, info):
    add_recording(tmp_path / folder, info)
    roster = Roster(tmp_path)
    assert "P07" in roster
    assert "P06" not in roster
    assert roster.next_code == "P08"


def test_a_name_is_taken_however_it_is_typed(tmp_path):
    add_recording(tmp_path / "first", json.dumps({"participant": "Zoë Strauß"}))
    assert "ZOE\N{COMBINING DIAERESIS}  STRAUSS" in Roster(tmp_path)
    assert "Zoë" not in Roster(tmp_path)


def test_a_study_with_no_folder_yet_starts_at_one(tmp_path):
    assert Roster(tmp_path / "new").next_code == "P01"
