import base64
import io
from datetime import date

import lxml.html
import numpy as np
import pytest
from PIL import Image

from app.analysis.areas import Area
from app.analysis.results import Results
from app.export.report.page import write_report
from models.errors import UserError


@pytest.mark.slow
def test_the_report_is_self_contained_and_names_stay_text(command, study, hostile, tmp_path):
    assert command("report", study, "--out", tmp_path / "report.html").returncode == 0
    page = lxml.html.parse(tmp_path / "report.html")
    links = [link for link in page.xpath("//@href | //@src") if link[1:] not in page.xpath("//@id")]
    assert {link.partition(";")[0] for link in links} == {"data:text/csv", "data:image/jpeg", "data:image/png"}
    assert not page.xpath("//script")
    assert page.xpath("//section[@class='stimulus']/h2/text()") == [f"{hostile}.png"]
    assert page.xpath("//span[@class='area-name']/text()") == [hostile]
    assert page.xpath("//g/svg//circle") == page.xpath("//circle") != []  # An inner svg ends at the image's edge.
    assert "3 participants" in page.xpath("//p[@id='methods']/text()")[0]


@pytest.mark.parametrize("name", ["gaze.csv", "index.html"])
def test_a_file_that_is_not_a_report_is_never_replaced(tmp_path, name):
    path = tmp_path / name
    path.write_text("<html>mine</html>")
    with pytest.raises(UserError, match="not a Gaze Tracker report"):
        write_report(Results([]), path)
    assert path.read_text() == "<html>mine</html>"


def test_an_earlier_report_is_replaced_but_kept_if_it_was_edited(record, results_of, tmp_path):
    results = results_of(record(tmp_path / "Ann"))
    path = tmp_path / "report.html"
    write_report(results, path)
    assert write_report(results, path) == []

    edited = path.read_text().replace("<h2>Methods", "<h2>Our methods")
    path.write_text(edited)
    (said,) = write_report(results, path)
    (kept,) = tmp_path.glob("report until *.html")
    assert kept.name in said
    assert kept.read_text() == edited


def test_a_report_from_0_2_0_counts_as_a_report(record, results_of, tmp_path):
    path = tmp_path / "report.html"
    path.write_text('<meta http-equiv="Content-Security-Policy"><title>Gaze report</title>')
    write_report(results_of(record(tmp_path / "Ann")), path)
    assert "<h2>Summary" in path.read_text()


def test_it_opens_with_a_title_a_date_and_what_was_found_and_says_who_was_left_out(plant_study, results_of, tmp_path):
    study = plant_study(people=12, pictures=2)
    study.recordings[2].points_px[:] = np.nan
    write_report(results_of(study.save(tmp_path / "Shop & sale")), tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html")

    assert page.xpath("//h1/text()") == ["Shop & sale"]
    assert page.xpath("//header//time/@datetime") == [date.today().isoformat()]
    assert page.xpath("//section[@id='summary']//dd/text()")[:3] == ["11 of 12", "44 of 48", "2"]
    statements = " ".join(page.xpath("//ul[@class='statements']/li/text()"))
    assert "“Price” had a larger share of the gaze in “sale” than in “regular”" in statements
    assert "“Price” drew more gaze in “sale” than in “regular” from 1.5 s" in statements
    assert page.xpath("//div[@id='left-out']//td/text()") == ["P03", "Every trial", "Too little gaze in 4 of 4 trials"]
    charts = page.xpath("//section[@id='all']//svg/@aria-label")
    assert charts == ["Share of gaze, %", "Dwell, ms", "Looked, %", "Gaze in Product", "Gaze in Price"]
    assert page.xpath("//section[@id='s1']//figcaption/strong/text()") == ["regular", "sale", "Scanpaths"]


def test_a_tall_page_keeps_its_width_and_has_no_label_on_it(record, results_of, picture, tmp_path):
    shown = {0: ("tall.png", 1200, 9000, "a.png")}
    folder = record(
        tmp_path / "Ann", points=[(960, 500)] * 50, shown=shown, pictures={"a.png": picture(0, (1200, 9000))}
    )
    results = results_of(folder).with_areas([Area("tall", "Footer", [np.array([(0, 8000), (1200, 9000)])])])
    write_report(results, tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html")

    (backdrop,) = page.xpath("//image[@id]/@href")
    assert Image.open(io.BytesIO(base64.b64decode(backdrop.partition(",")[2]))).size == (1200, 9000)
    strips = np.array([box.split() for box in page.xpath("//figure[@class='picture'][1]//svg/@viewbox")], float)
    assert len(strips) > 1
    assert strips[:, 3].sum() == pytest.approx(9000, abs=1)
    assert page.xpath("//defs//text/text()") == ["1"]  # The number of the one fixation.
