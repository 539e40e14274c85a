"""Damaged, oversized and newer files are refused with a message."""

import json
from contextlib import suppress

import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.report import write_report
from app.export.tables import result_tables
from models.errors import UserError
from models.network import SHIPPED_WEIGHTS, load_network


@pytest.fixture(scope="module")
def folder(save_recording):
    return save_recording([(500, 500)] * 30, "Ann", {100: ("a.png", 16, 9, "a.png"), 400: None})


@given(
    st.sampled_from(["gaze.csv", "events.csv", "recording.json"]),
    st.floats(0, 1),
    st.integers(0, 40),
    st.binary(max_size=4),
)
def test_a_recording_with_bytes_changed_opens_or_is_refused(folder, name, share, lost, added):
    whole = (folder / name).read_bytes()
    at = int(share * len(whole))
    (folder / name).write_bytes(whole[:at] + added + whole[at + lost :])
    try:
        with suppress(UserError):
            assert len(result_tables(Results(analyse([folder])))["quality.csv"].rows) == 1
    finally:
        (folder / name).write_bytes(whole)


def test_a_newer_recording_is_refused(save_recording):
    path = save_recording([(5, 5)]) / "recording.json"
    path.write_text(json.dumps({"version": 99}))
    with pytest.raises(UserError, match="newer Gaze Tracker"):
        analyse([path.parent])


@pytest.mark.parametrize(("name", "size"), [("gaze.csv", 3 << 30), ("recording.json", 100 << 20)])
def test_an_oversized_recording_is_refused_unread(save_recording, name, size):
    with ((folder := save_recording([(5, 5)])) / name).open("a") as file:
        file.truncate(size)
    with pytest.raises(UserError, match="limit"):
        analyse([folder])


@pytest.mark.parametrize(
    ("fault", "cause"), [("cut", "damaged"), ("huge", "limit"), ("newer", "too new"), ("other", "outputs")]
)
def test_a_bad_model_is_refused(tmp_path, fault, cause):
    model, path = onnx.load(SHIPPED_WEIGHTS), tmp_path / "model.onnx"
    model.ir_version += 90 * (fault == "newer")
    del model.graph.output[: fault == "other"]
    with path.open("wb") as file:
        file.write(model.SerializeToString())
        file.truncate({"cut": 9999, "huge": 2 << 30}.get(fault))
    with pytest.raises(UserError, match=cause):
        load_network(path)


@pytest.mark.parametrize("points", [[], [None], [(5, 5)], [None] * 9])
def test_a_recording_with_next_to_nothing_in_it_is_still_reported(save_recording, tmp_path, points):
    results = Results(analyse([save_recording(points)]))
    write_report(results, tmp_path / "report.html")
    assert results.qualities[0].fixations == 0
