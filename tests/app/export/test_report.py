import lxml.html
import pytest

from app.analysis.results import Results
from app.export.report import write_report
from models.errors import UserError


@pytest.mark.slow
def test_the_report_is_self_contained_and_names_stay_text(command, study, hostile, tmp_path):
    assert command("report", study, "--out", tmp_path / "report.html").returncode == 0
    page = lxml.html.parse(tmp_path / "report.html")
    links = page.xpath("//@href | //@src")
    assert {link.partition(";")[0] for link in links} == {"data:text/csv", "data:image/jpeg"}
    assert not page.xpath("//script")
    assert page.xpath("//h2/text()")[0] == f"{hostile}.png"
    assert page.xpath("//text/text()") == [hostile, hostile]
    assert page.xpath("//svg/svg//circle") == page.xpath("//circle") != []  # An inner svg ends at the image's edge.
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
