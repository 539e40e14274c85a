from datetime import UTC, datetime

import lxml.html
import pandas as pd
import pytest

from app.export.formats import format_named
from app.export.options import ExportOptions
from app.export.report.page import write_report

SHOWN = {0: ("home.png", 96, 54, "a.png")}
LOGO = "stimulus,area,x_px,y_px\nhome.png,Logo,0,0\nhome.png,Logo,40,40\n"
CAUSES = {
    "simulated": {"simulated": True},
    "poor calibration": {"validation": {"accuracy_deg": 6.0, "verdict": "poor"}},
    "old accuracy": {"validation": {"measured": datetime(2020, 1, 1, tzinfo=UTC)}},
    "heavy loss": {"points": [(400, 400)] * 30 + [None] * 20},
    "too little gaze": {"points": [(400, 400)] * 10 + [None] * 40},
    "ended early": {"frames": None},
}
EXPECTED = {"Sound": ""} | {f"Person {number}": flag for number, flag in enumerate(CAUSES)}


@pytest.fixture(scope="module")
def results(record, results_of, tmp_path_factory):
    """Of one person for each flag, and one with none."""
    study = tmp_path_factory.mktemp("study")
    for name, flag in EXPECTED.items():
        record(study / name, name, shown=SHOWN, **CAUSES.get(flag, {}))
    (study / "areas.csv").write_text(LOGO)
    return results_of(study)


def flags_in(path, key="participant", separator=","):
    table = pd.read_csv(path, sep=separator).astype(object).fillna("")
    return dict(zip(table[key], table["flags"], strict=True))


def test_every_table_has_each_persons_flags(results, tmp_path):
    format_named("tables").load().write(results, tmp_path, ExportOptions())
    for name in ("area_results.csv", "quality.csv", "stimulus_fixations.csv"):
        assert flags_in(tmp_path / name) == EXPECTED


def test_a_dataset_has_each_persons_flags(results, tmp_path):
    format_named("bids").load().write(results, tmp_path, ExportOptions())
    assert flags_in(tmp_path / "participants.tsv", key="name", separator="\t") == EXPECTED


def test_a_format_with_no_column_for_flags_has_them_in_a_note(results, tmp_path):
    format_named("csv").load().write(results, tmp_path, ExportOptions())
    notes = (tmp_path / "notes on csv.txt").read_text()
    assert [name for name in EXPECTED if name in notes] == [name for name, flag in EXPECTED.items() if flag]


def test_the_report_has_the_flags_beside_the_pictures_and_in_the_methods(results, tmp_path):
    write_report(results, tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html")
    beside_pictures = " ".join(page.xpath("//section/p[@class='warning']/text()"))
    left_out = page.xpath("//div[@id='left-out']//td[1]/text()")
    assert left_out
    for name, flag in EXPECTED.items():
        assert (f"{flag} ({name})" in beside_pictures) == (bool(flag) and name not in left_out)
    (methods,) = page.xpath("//p[@id='methods']/text()")
    assert "1 of the 7 participants are from a simulated person" in methods
    assert "For 1 of 7 participants, the calibration was poor" in methods


def test_loss_on_one_image_is_flagged_on_that_image_alone(record, results_of, tmp_path):
    shown = {0: ("long.png", 16, 9, "a.png"), 1800: ("short.png", 16, 9, "b.png")}
    results = results_of(record(tmp_path / "1", "Ann", [(400, 400)] * 90 + [None] * 10, shown))
    assert [results.flags_on(stimulus)["Ann"] for stimulus in results.viewings] == [(), ("too little gaze",)]
    flagged, left_out = results.notes()
    assert flagged.endswith("Ann (on short.png).")
    assert left_out == "The rules leave out 1 trial of Ann."
