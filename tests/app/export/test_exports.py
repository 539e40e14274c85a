import gzip
import json
import os

import lxml.html
import numpy as np
import pandas as pd
import pymovements as pm
import pytest

from app.export.resample import resample
from app.storage.event_log import LoggedEvent
from app.storage.recording import read_recording

HOSTILE = '=1+1"><script>alert(1)</script>'


@pytest.fixture
def study(start_recording, tmp_path):
    rng = np.random.default_rng(0)
    for number, name in enumerate((HOSTILE, "Zoë 1", "Zoe1", "Zoë 1")):
        points = [*rng.normal((500, 400), 4, (40, 2)), None, None, None, *rng.normal((1400, 700), 4, (40, 2))]
        shown = {100: (f"{HOSTILE}.png", 800, 600, "a.png"), 2500: None}
        recorder = start_recording(points, name, shown, tmp_path / "study" / str(number), 1000 / 30)
        recorder.keep_picture("a.png", b"not even a picture")
        recorder.log(LoggedEvent(6000, "marker", label=f"{HOSTILE}\ttab\nline"))
        recorder.finish()
    rows = [(f"{HOSTILE}.png", HOSTILE, *corner) for corner in ((0, 0), (400, 600))]
    pd.DataFrame(rows, columns=["stimulus", "area", "x_px", "y_px"]).to_csv(tmp_path / "study/areas.csv", index=False)
    return tmp_path / "study"


@pytest.fixture
def export(command, study, tmp_path):
    def run(kind):
        done = command("export", study, "--format", kind, "--out", tmp_path / kind)
        assert (done.returncode, done.stderr) == (0, "")
        return tmp_path / kind

    return run


def test_the_bids_validator_finds_no_error(export, command):
    folder = export("bids")
    done = command(
        folder, "--format", "json", program="bids-validator-deno", env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
    )
    found = json.loads(done.stdout)
    assert [issue for issue in found["issues"]["issues"] if issue["severity"] == "error"] == []
    assert len(found["summary"]["subjects"]) == 3
    rows = gzip.decompress(next(folder.glob("sub-Zoe1/beh/*run-2*_physio.tsv.gz")).read_bytes()).decode().splitlines()
    assert rows[41].endswith("n/a\tn/a") and abs(float(rows[0].split("\t")[1]) - 500) < 20


@pytest.mark.parametrize("detector", ["idt", "ivt"])
def test_pymovements_loads_the_fixed_rate_file_and_finds_its_fixations(export, detector):
    experiment = pm.Experiment(1920, 1080, 52.7, 29.6, 52, "upper left", sampling_rate=50)
    columns = {"time_column": "time_ms", "time_unit": "ms", "pixel_columns": ["x_px", "y_px"]}
    gaze = pm.gaze.from_csv(export("csv") / "1 50 Hz.csv", experiment, **columns)
    gaze.pix2deg()
    gaze.pos2vel("neighbors")
    gaze.detect(detector, **{"dispersion_threshold": 2} if detector == "idt" else {})
    assert gaze.events.frame["duration"].to_list() == pytest.approx([1300, 1300], abs=120)


def test_resampling_draws_straight_lines_but_none_across_a_gap(save_recording):
    recording = read_recording(save_recording([(10 * n, 0) for n in range(8)], interval_ms=40))
    recording.times_ms[5:] += 1000
    gaze = resample(recording, 50)
    times_ms, xs = gaze.times_ms, gaze.raw_points_px[:, 0]
    assert xs[:9].tolist() == list(range(0, 45, 5)) and np.isnan(xs[(times_ms > 160) & (times_ms < 1200)]).all()


def test_typed_names_stay_text_in_tables_and_file_names(export):
    for path in export("tables").iterdir():
        cells = pd.read_csv(path).select_dtypes(exclude="number").to_numpy().ravel()
        assert f"'{HOSTILE}" in cells and not any(cell.startswith("=") for cell in cells)
    assert sorted(path.suffix for path in (export("heatmaps") / "by-stimulus").iterdir()) == [".csv", ".png"]


def test_the_report_is_self_contained_and_names_stay_text(command, study, tmp_path):
    assert command("report", study, "--out", tmp_path / "report.html").returncode == 0
    page = lxml.html.parse(tmp_path / "report.html")
    assert not page.xpath("//script") and all(link.startswith("data:") for link in page.xpath("//@href | //@src"))
    assert page.xpath("//h2/text()")[0] == f"{HOSTILE}.png" and page.xpath("//text/text()") == [HOSTILE] * 2
    assert "3 participants" in page.xpath("//p[@id='methods']/text()")[0]
