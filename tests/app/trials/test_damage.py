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
from app.storage.paths import profile_name, profile_path, safe_name
from models.errors import UserError
from models.network import SHIPPED_WEIGHTS, load_network


@pytest.fixture(scope="module")
def folder(start_recording):
    return start_recording([(500, 500)] * 30, "Ann", {100: ("a.png", 16, 9, "a.png"), 400: None}).finish().folder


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
            assert len(Results(analyse([folder])).tables()["quality.csv"].rows) == 1
    finally:
        (folder / name).write_bytes(whole)


def test_a_newer_recording_is_refused(start_recording):
    path = start_recording([(5, 5)]).finish().folder / "recording.json"
    path.write_text(json.dumps({"version": 99}))
    with pytest.raises(UserError, match="newer Gaze Tracker"):
        analyse([path.parent])


@pytest.mark.parametrize(("name", "size"), [("gaze.csv", 3 << 30), ("recording.json", 100 << 20)])
def test_an_oversized_recording_is_refused_unread(start_recording, name, size):
    with ((folder := start_recording([(5, 5)]).finish().folder) / name).open("a") as file:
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


@given(
    st.text(st.characters(categories=["L", "N", "P", "S", "Cc"]), min_size=1, max_size=20)
    | st.sampled_from(["..", "NUL", "com1.x"])
)
def test_a_typed_name_is_one_file_that_windows_takes_too(name):
    safe = safe_name(name)
    assert (
        not set(safe) & set('<>:"/\\|?*\0')
        and not safe.endswith(".")
        and safe.split(".")[0].upper() not in ("NUL", "COM1")
    )
    assert not name.strip() or profile_name(profile_path(name, False)) == name.strip()


@pytest.mark.parametrize("points", [[], [None], [(5, 5)], [None] * 9])
def test_a_recording_with_next_to_nothing_in_it_is_still_reported(start_recording, tmp_path, points):
    results = Results(analyse([start_recording(points).finish().folder]))
    write_report(results, tmp_path / "report.html")
    assert results.qualities[0].fixations == 0
