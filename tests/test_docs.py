"""The pages' links, pictures, labels and worked example. tests/app/test_manual.py runs their commands."""

import math
import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest

from app.analysis.area_results import MIN_WIDTH_ACCURACIES
from calibration.screen import describe_screen
from calibration.validation.quality import pixels_per_degree
from tests.pages import DOCS, README, ROOT, read_tokens

PAGES = [README, ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md")), *sorted(ROOT.glob("assets/**/*.md"))]


def links_in(page):
    """The file and the heading of each link and picture that stays within the project."""
    parts = [part for token in read_tokens(page) for part in token.children or ()]
    addresses = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    urls = [urlsplit(unquote(address)) for address in addresses if address]
    return [((page.parent / (url.path or page.name)).resolve(), url.fragment) for url in urls if not url.scheme]


def anchors_in(page):
    """What links call its headings, by GitHub's rule."""
    titles = [token.content for before, token in pairwise(read_tokens(page)) if before.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading_that_exist(page):
    for file, anchor in links_in(page):
        assert file.exists()
        assert not anchor or anchor in anchors_in(file), f"{file.name} has no heading #{anchor}"


def test_the_readme_lists_every_page():
    assert set(DOCS.glob("*.md")) <= {file for file, _ in links_in(README)}


def test_every_picture_is_shown():
    assert set((DOCS / "pictures").iterdir()) <= {file for page in PAGES for file, _ in links_in(page)}


@pytest.mark.parametrize("name", ["first-recording.md", "first-study.md", "using.md", "citing.md"])
def test_each_label_in_bold_is_in_the_windows_source(name):
    """There a label may have an ampersand, which marks its key, and may go on after the words that the page gives."""
    source = "".join(path.read_text("utf-8") for path in (ROOT / "app").rglob("*.py")).replace("&", "")
    labels = re.findall(r"\*\*(.+?)\*\*", " ".join((DOCS / name).read_text("utf-8").split()))
    assert labels
    assert [label for label in labels if not re.search(rf'"(\d  )?{re.escape(label)}', source)] == []


def test_the_sizes_of_areas_are_those_that_review_warns_of():
    page = (DOCS / "area-size.md").read_text("utf-8")
    degree_px, _ = pixels_per_degree(describe_screen((1920, 1080), (310, 174)), distance_mm=500)
    rows = re.findall(r"\| ([\d.]+)°.*\| (\d+) px \| (\d+) px \|", page)
    assert rows
    for accuracy_deg, least_px, advised_px in rows:
        assert int(least_px) == round(MIN_WIDTH_ACCURACIES * float(accuracy_deg) * degree_px)
        assert int(advised_px) == round(3 * float(accuracy_deg) * degree_px)


def test_the_shares_of_looks_that_land_in_an_area_agree_with_a_simulation():
    errors = np.random.default_rng(0).normal(size=(200_000, 2))
    accuracy = np.linalg.norm(errors, axis=1).mean()
    rows = re.findall(r"\| (\d) × the accuracy \| (\d+)% \|", (DOCS / "area-size.md").read_text("utf-8"))
    assert rows
    for side, percent in rows:
        is_inside = (np.abs(errors) < int(side) * accuracy / 2).all(axis=1)
        assert math.isclose(100 * is_inside.mean(), int(percent), abs_tol=0.7)
