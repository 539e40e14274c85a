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
    assert "3 participants" in page.xpath("//p[@id='methods']/text()")[0]


def test_only_an_html_file_is_replaced(tmp_path):
    path = tmp_path / "gaze.csv"
    path.write_text("samples")
    with pytest.raises(UserError, match="not an HTML file"):
        write_report(Results([]), path)
    assert path.read_text() == "samples"
