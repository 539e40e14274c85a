import json
import os

import pandas as pd
import pytest

from app.export.bids import check_folder
from models.errors import UserError

SECOND_RUN = "sub-Zoe1/beh/sub-Zoe1_task-viewing_run-2"


def read_compressed(dataset, suffix):
    """A table that has no header, under the names that its sidecar gives."""
    stem = dataset / f"{SECOND_RUN}_recording-eye1_{suffix}"
    columns = json.loads(stem.with_suffix(".json").read_text())["Columns"]
    return pd.read_csv(stem.with_suffix(".tsv.gz"), sep="\t", names=columns, keep_default_na=False)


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
    events = pd.read_csv(dataset / f"{SECOND_RUN}_events.tsv", sep="\t", index_col="trial_type")
    assert events.index.tolist() == ["recording", "stimulus", "marker", "stimulus_end"]
    stimulus = events.loc["stimulus"]
    assert stimulus[["onset", "duration"]].tolist() == [0.1, 2.4]
    assert stimulus[["x_px", "y_px", "width_px", "height_px"]].tolist() == [240, 0, 1440, 1080]
    assert (dataset / "stimuli" / stimulus["stim_file"]).exists()


def test_a_dataset_needs_a_folder_that_holds_only_hidden_files(tmp_path):
    folder = tmp_path / "dataset"
    (folder / ".git").mkdir(parents=True)
    check_folder(folder)
    (folder / "README").touch()
    with pytest.raises(UserError, match="new or empty folder"):
        check_folder(folder)
