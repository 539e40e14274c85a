import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.analysis.areas import Area
from app.analysis.areas_file import change_areas, read_areas
from models.errors import UserError

HEADER = "stimulus,area,x_px,y_px\n"
CLEAN = HEADER + "home.png,Logo,10,20\nhome.png,Logo,110.5,90\n"
CORNERS_PX = np.array([(0, 0), (5.25, 5)])
PRINTABLE = st.characters(categories=["L", "N", "P", "S"], exclude_characters="\N{REPLACEMENT CHARACTER}")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "areas.csv"


@given(name=st.text(PRINTABLE, min_size=1))
@example(name="=1+1")
@example(name="-1")
def test_any_name_survives_the_file(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("areas") / "areas.csv"
    change_areas(path, add=[Area(name, name, [CORNERS_PX])])
    assert [(area.stimulus, area.name) for area in read_areas(path)] == [(name, name)]
    first_row = path.read_text("utf-8").splitlines()[1]
    first_cell = first_row.lstrip('"').split(",")[0]
    if first_cell.startswith(tuple("=+-@")):
        assert np.isfinite(float(first_cell))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("110.5", "110,5"),
        "\ufeffMy areas\r\n\r\n" + CLEAN.replace("x_px,y_px", "X (px),Y (px)").replace("\n", ",,\r\n"),
        CLEAN.replace(",", "\t").replace("home.png\tLogo\t110", "HOME.PNG\t logo \t110"),
    ],
    ids=["semicolons", "a title and empty columns", "tabs and other spellings"],
)
def test_a_spreadsheets_file_gives_the_same_area(path, text):
    path.write_text(text, "utf-8", newline="")
    (area,) = read_areas(path)
    assert (area.stimulus, area.name) == ("home.png", "Logo")
    assert area.shapes_px[0].tolist() == [[10, 20], [110.5, 90]]


def test_a_typed_file_is_kept_when_the_window_rewrites_it(path):
    typed = CLEAN.replace("y_px", "y_px,note").replace("90", "90,ask Ann")
    path.write_text(typed)
    for name in ("Menu", "Footer"):
        change_areas(path, add=[Area("home.png", name, [CORNERS_PX])])
    assert len(read_areas(path)) == 3
    assert [copy.read_text() for copy in path.parent.glob("areas until *.csv")] == [typed]


def test_a_full_file_takes_no_area_that_would_make_it_unreadable(path, monkeypatch):
    monkeypatch.setattr("app.analysis.areas_file.MAX_AREAS", 1)
    path.write_text(CLEAN)
    with pytest.raises(UserError, match="limit of 1"):
        change_areas(path, add=[Area("home.png", "Menu", [CORNERS_PX])])
    assert len(read_areas(path)) == 1


def test_an_area_is_removed_however_it_was_spelt(path):
    path.write_text(CLEAN + "away.png,Logo,1,2\naway.png,Logo,30,40\n")
    change_areas(path, remove=[Area("HOME.PNG", "logo", [CORNERS_PX])])
    assert [area.stimulus for area in read_areas(path)] == ["away.png"]


@pytest.mark.parametrize(
    ("area", "message"),
    [
        (Area("home.png", "LOGO", [CORNERS_PX]), "The area “LOGO” exists already."),
        (Area("home.png", "", [CORNERS_PX]), "The area “” needs a name."),
        (Area("home.png", "Flat", [CORNERS_PX * (1, 0)]), "The area “Flat” has no width or no height."),
    ],
)
def test_an_area_that_cannot_be_added_leaves_the_file_alone(path, area, message):
    path.write_text(CLEAN)
    with pytest.raises(UserError, match=message):
        change_areas(path, add=[area])
    assert path.read_text() == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "home.png,Menu,5,5\n", "needs 2 corners"),
        (CLEAN.replace("110.5", "10"), "no width"),
        (CLEAN + "home.png,Logo,10,90\nhome.png,Logo,110,20\n", "edges that cross"),
        (CLEAN + ",,5,5\n", "Line 4"),
        (CLEAN.replace("90", ""), "Line 3"),
        (HEADER + "home.png,Logo,0.1,0.2\nhome.png,Logo,1,0.9\n", "between 0 and 1"),
    ],
)
def test_a_bad_file_is_told_why(path, content, cause):
    path.write_text(content, "cp1252")
    with pytest.raises(UserError, match=cause):
        read_areas(path)
