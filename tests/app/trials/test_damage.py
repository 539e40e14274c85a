"""Damaged, oversized and newer files are refused with a message."""

import json
import os
from contextlib import suppress

import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.report.page import write_report
from app.export.tables import TABLES
from models.errors import UserError
from models.network import SHIPPED_WEIGHTS, load_network

MIB = 1 << 20
GIB = 1 << 30


@pytest.fixture(scope="module")
def folder(save_recording):
    return save_recording([(500, 500)] * 30, "Ann", shown={100: ("a.png", 16, 9, "a.png"), 400: None})


@given(
    name=st.sampled_from(["gaze.csv", "events.csv", "recording.json"]),
    share_before=st.floats(0, 1),
    lost_length=st.integers(0, 40),
    added=st.binary(max_size=4),
)
def test_a_recording_with_bytes_changed_opens_or_is_refused(folder, name, share_before, lost_length, added):
    path = folder / name
    whole = path.read_bytes()
    start = int(share_before * len(whole))
    path.write_bytes(whole[:start] + added + whole[start + lost_length :])
    try:
        with suppress(UserError):
            results = Results(analyse([folder]))
            tables = {name: make(results) for name, make in TABLES.items()}
            assert len(tables["quality.csv"].rows) == 1
    finally:
        path.write_bytes(whole)


def test_a_newer_recording_is_refused(save_recording):
    folder = save_recording([(5, 5)])
    (folder / "recording.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(UserError, match="newer Gaze Tracker"):
        analyse([folder])


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("gaze.csv", 3 * GIB, "limit of 2 GiB"), ("recording.json", 100 * MIB, "limit of 64 MiB")],
)
def test_an_oversized_recording_is_refused_unread(save_recording, name, size, cause):
    folder = save_recording([(5, 5)])
    os.truncate(folder / name, size)
    with pytest.raises(UserError, match=cause):
        analyse([folder])


def cut_short(model, path):
    onnx.save(model, path)
    os.truncate(path, 9999)


def padded_to_a_huge_size(model, path):
    onnx.save(model, path)
    os.truncate(path, 2 * GIB)


def of_a_later_version(model, path):
    model.ir_version += 90
    onnx.save(model, path)


def short_of_an_output(model, path):
    del model.graph.output[0]
    onnx.save(model, path)


@pytest.mark.parametrize(
    ("save_damaged", "cause"),
    [
        (cut_short, "damaged"),
        (padded_to_a_huge_size, "limit"),
        (of_a_later_version, "too new"),
        (short_of_an_output, "outputs"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, save_damaged, cause):
    path = tmp_path / "model.onnx"
    save_damaged(onnx.load(SHIPPED_WEIGHTS), path)
    with pytest.raises(UserError, match=cause):
        load_network(path)


@pytest.mark.parametrize("points", [[], [None], [(5, 5)], [None] * 9])
def test_a_recording_with_next_to_nothing_in_it_is_still_reported(save_recording, tmp_path, points):
    results = Results(analyse([save_recording(points)]))
    write_report(results, tmp_path / "report.html")
    assert "<dt>Stimuli</dt><dd>1</dd>" in (tmp_path / "report.html").read_text("utf-8")
    assert results.qualities[0].fixations == 0
