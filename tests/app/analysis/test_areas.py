import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.area_results import size_warnings
from app.analysis.areas import Area
from app.analysis.areas_file import change_areas, read_areas
from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.tables import result_tables
from models.errors import UserError

CLEAN = "stimulus,area,x_px,y_px\nhome.png,Logo,10,20\nhome.png,Logo,110.5,90\n"


def rectangle(name, *corners):
    return Area("page", name, np.reshape(corners, (-1, 2)).astype(float))


def test_each_measure_matches_a_scripted_path(save_recording):
    # The image is half the screen's size, so its pixels are the screen's halved.
    left, right, page = (400, 400), (1400, 400), ("Page.png", 960, 540, "a.png")
    points = [right] * 25 + [left] * 25 + [(400, 700)] * 25 + [right] * 25 + [left] * 25
    folder = save_recording(points, "Ann", {200: page, 2300: None})
    areas = (
        rectangle("Left", 0, 0, 400, 540),
        rectangle("Never", 800, 0, 960, 200),
        rectangle("Dot", 699, 199, 701, 201),
    )
    results = Results(analyse([folder]), areas)
    rows = results.area_results(*results.viewings)
    # Each look lasts 500 ms, of which the saccade and its wobble take 60. The image cuts the first and the last.
    assert [row[2:7] for row in rows] == [
        ("Left", 440 + 440 + 240, 3, 360, 2),
        ("Never", 0, 0, None, 0),
        ("Dot", 300 + 440, 2, 0, 2),
    ]
    assert b"Ann,Page.png,Never,0,0,,0,2100,2100,yes" in result_tables(results)["area_results.csv"].encode()
    assert len(warnings := size_warnings(rows)) == 1 and "“Dot”" in warnings[0]


def test_two_images_with_one_name_are_kept_apart(save_recording):
    folders = [save_recording([(5, 5)] * 9, shown={0: ("a.png", 16, 9, file)}) for file in ("x.png", "y.png")]
    assert [stimulus.name for stimulus in Results(analyse(folders)).viewings] == ["a.png", "a.png (2)"]


@given(st.integers(0, 1000), st.integers(3, 12))
def test_a_polygon_holds_what_opencv_says_it_does(seed, count):
    rng = np.random.default_rng(seed)
    corners, points = rng.uniform(0, 100, (count, 2)).astype(np.float32), rng.uniform(0, 100, (50, 2))
    expected = [cv2.pointPolygonTest(corners, point, False) > 0 for point in points]
    assert Area("", "", corners).contains(points).tolist() == expected


@given(
    st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="\N{REPLACEMENT CHARACTER}"), min_size=1)
)
def test_any_name_survives_the_file(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("areas") / "areas.csv"
    change_areas(path, None, Area(name, name, np.array([(0, 0), (5.0, 5)])))
    assert [area[:2] for area in read_areas(path)] == [(name, name)]
    assert path.read_text().splitlines()[1].lstrip('"')[0] not in "=+-@"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("110.5", "110,5"),
        "\ufeffMy areas\r\n\r\n" + CLEAN.replace("x_px,y_px", "X (px),Y (px)").replace("\n", ",,\r\n"),
        CLEAN.replace(",", "\t").replace("home.png\tLogo\t110", "HOME.PNG\t logo \t110"),
    ],
)
def test_a_spreadsheets_file_gives_the_same_area(tmp_path, text):
    (tmp_path / "areas.csv").write_text(text, newline="")
    ((stimulus, name, corners),) = read_areas(tmp_path / "areas.csv")
    assert (stimulus, name, corners.tolist()) == ("home.png", "Logo", [[10, 20], [110.5, 90]])


def test_a_typed_file_is_kept_when_the_window_rewrites_it(tmp_path):
    (path := tmp_path / "areas.csv").write_text(typed := CLEAN.replace("y_px", "y_px,note").replace("90", "90,ask Ann"))
    for name in ("Menu", "Footer"):
        change_areas(path, None, Area("home.png", name, np.array([(0, 0), (5.25, 5)])))
    assert len(read_areas(path)) == 3
    assert [copy.read_text() for copy in tmp_path.glob("areas until *.csv")] == [typed]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "home.png,Menu,5,5\n", "needs 2 corners"),
        (CLEAN.replace("110.5", "10"), "no width"),
        (CLEAN + "home.png,Logo,10,90\nhome.png,Logo,110,20\n", "edges that cross"),
        (CLEAN + ",,5,5\n", "Line 4"),
        (CLEAN.replace("Logo", "Café"), "CSV UTF-8"),
    ],
)
def test_a_bad_file_is_told_why(tmp_path, content, cause):
    (tmp_path / "areas.csv").write_text(content, "cp1252")
    with pytest.raises(UserError, match=cause):
        read_areas(tmp_path / "areas.csv")
