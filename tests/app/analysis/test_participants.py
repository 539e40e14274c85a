import shutil
from datetime import UTC, datetime

import pandas as pd
import pytest

LEFT = [(400.4, 400.4)] * 50
RIGHT = [(1400, 400)] * 50


def test_one_code_in_two_studies_is_two_people_in_whatever_order_they_are_given(record, results_of, tmp_path):
    pilot = record(tmp_path / "Pilot/1", "P01").parent
    main = record(tmp_path / "Main/1", "P01").parent
    assert results_of(pilot, main).participants == ["P01 (Pilot)", "P01 (Main)"]
    assert results_of(main, pilot).participants == ["P01 (Main)", "P01 (Pilot)"]
    (note,) = results_of(tmp_path).notes()
    assert "P01 (Main) and P01 (Pilot) count as different people" in note


def test_one_name_in_a_study_is_one_person_however_it_was_typed(record, results_of, tmp_path):
    record(tmp_path / "1", "Zoë Li")
    record(tmp_path / "2", "zoe\N{COMBINING DIAERESIS}  li")
    record(tmp_path / "Zoë Li/in her own folder", "Zoë Li")
    assert results_of(tmp_path).participants == ["Zoë Li"]


def test_a_name_that_comes_back_at_another_sitting_is_pointed_out(record, results_of, tmp_path):
    for day in (4, 11):
        record(tmp_path / str(day), "P01", started=datetime(2027, 1, day, tzinfo=UTC))
    (note,) = results_of(tmp_path).notes()
    assert "more than one sitting, and counted as one person each: P01." in note


def test_a_simulated_person_is_never_a_real_one(record, results_of, tmp_path):
    record(tmp_path / "1", "P01")
    record(tmp_path / "2", "P01", simulated=True)
    assert results_of(tmp_path).participants == ["P01", "P01 (simulated)"]


def test_a_recording_with_no_participant_is_not_taken_for_someone_elses(record, results_of, tmp_path):
    record(tmp_path / "1", "Ann")
    record(tmp_path / "ann")
    assert results_of(tmp_path).participants == ["Ann", "ann (2)"]


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(lambda gaze: gaze, id="unchanged"),
        pytest.param(lambda gaze: gaze.round(), id="rounded"),
        pytest.param(lambda gaze: gaze[:20], id="cut short"),
        pytest.param(lambda gaze: gaze[::2], id="thinned"),
        pytest.param(lambda gaze: gaze.assign(x_px=gaze.x_px.where(gaze.frame > 9)), id="partly blanked"),
    ],
)
@pytest.mark.parametrize("place", ["study/1 - Copy", "a backup/1"])
def test_a_copy_counts_once_and_is_named(record, results_of, tmp_path, edit, place):
    original = record(tmp_path / "study/1", "P01", LEFT)
    copy = shutil.copytree(original, tmp_path / place)
    edit(pd.read_csv(copy / "gaze.csv")).to_csv(copy / "gaze.csv", index=False)
    results = results_of(copy.parent, original.parent)
    assert [each.recording.folder for each in results.analysed] == [original]
    assert results.participants == ["P01"]
    assert results.notes() == [f"Left out {copy}, which is a copy of {original}."]


def test_recordings_that_only_began_together_are_not_copies(record, results_of, tmp_path):
    started = datetime(2027, 1, 4, tzinfo=UTC)
    for number, points in enumerate([LEFT, RIGHT, [None] * 50]):
        record(tmp_path / f"lab {number}/1", "P01", points, started=started)
    assert len(results_of(tmp_path).participants) == 3
