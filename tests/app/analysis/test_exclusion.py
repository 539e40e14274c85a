import pandas as pd
import pytest

from app.analysis.rules import Rules
from models.errors import UserError

SEEN = [(400, 400)] * 50
LOST = [(400, 400)] * 20 + [None] * 30
SHOWN = {1000 * number: (f"{number}.png", 1920, 1080, f"{number}.png") for number in range(4)}


@pytest.fixture
def study(record, tmp_path):
    folder = tmp_path / "study"
    record(folder / "1", "Good", SEEN * 4, SHOWN)
    record(folder / "2", "Half lost", LOST * 2 + SEEN * 2, SHOWN)
    record(folder / "3", "Mostly lost", LOST * 3 + SEEN, SHOWN)
    record(folder / "4", "Poor", SEEN * 4, SHOWN, validation={"accuracy_deg": 4.6})
    record(folder / "5", "Poor long ago", SEEN * 4, SHOWN, validation={"accuracy_deg": 4.6, "model_sha256": "other"})
    (folder / "areas.csv").write_text("stimulus,area,x_px,y_px\n3,Left,0,0\n3,Left,900,900\n")
    return folder


def left_out(results):
    return {each.participant: (each.trials, each.reason) for each in results.left_out}


def test_by_default_lost_trials_and_poor_recordings_are_left_out_of_means_and_pictures(study, results_of):
    results = results_of(study)
    assert left_out(results) == {
        "Half lost": ([1, 2], "no gaze for over 50% of the trial"),
        "Mostly lost": ([1, 2, 3, 4], "too little gaze in 3 of 4 trials"),
        "Poor": ([1, 2, 3, 4], "accuracy of 4.60°, worse than 4°"),
    }
    last = list(results.viewings)[-1]
    assert [each.participant for each in results.pictured(last)] == ["Good", "Half lost", "Poor long ago"]
    assert results.findings().means["Left"][""].participants[0] == 3


def test_someone_who_was_recorded_again_keeps_the_accurate_recording(study, record, results_of):
    record(study / "6", "Poor", SEEN, {0: SHOWN[3000]})
    results = results_of(study)
    assert results.findings().means["Left"][""].participants[0] == 4


def test_a_picture_shows_everyone_if_the_rules_keep_nobody(study, results_of):
    results = results_of(study / "4")
    assert [len(results.pictured(stimulus)) for stimulus in results.viewings] == [1] * 4
    assert results.findings().levels == []


def test_saved_rules_hold_for_the_study_and_for_one_of_its_recordings(study, results_of):
    Rules(max_loss_percent=60, max_error_deg=5).save(study)
    assert results_of(study).left_out == results_of(study / "4").left_out == []


def test_a_misspelt_rule_is_refused_by_name(study, results_of):
    (study / "rules.json").write_text('{"version": 1, "max_los_percent": 10}')
    with pytest.raises(UserError, match="max_los_percent"):
        results_of(study)


@pytest.mark.slow
def test_tables_keep_every_row_with_the_reason_and_options_override_the_rules(study, command, tmp_path):
    done = command("export", study, "--format", "tables", "--out", tmp_path / "out", "--max-error", 5)
    assert "Mostly lost (too little gaze in 3 of 4 trials)" in done.stderr
    rows = pd.read_csv(tmp_path / "out/area_results.csv").set_index("participant")
    assert rows.dwell_ms.notna().all()
    assert rows.excluded.dropna().to_dict() == {"Mostly lost": "too little gaze in 3 of 4 trials"}
