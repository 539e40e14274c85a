import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.areas_file import change_areas, read_areas
from app.analysis.shapes import guess_shapes

FIRST = [(100, 100), (300, 100), (300, 200), (100, 200)]
SECOND = [(600, 150), (800, 150), (800, 500), (600, 500)]


def guess(corners_px):
    shapes_px = guess_shapes(np.array(corners_px, float), rows=np.arange(len(corners_px)))
    return [list(map(tuple, shape_px)) for shape_px in shapes_px]


@pytest.mark.parametrize(
    "shapes_px",
    [
        pytest.param([FIRST[::2], SECOND[::2]], id="by two corners each"),
        pytest.param([SECOND[::2], FIRST[::2], [(0, 0), (50, 50)]], id="three in any order"),
        pytest.param([FIRST[1::2], SECOND[1::2]], id="by their other diagonals"),
        pytest.param([FIRST, SECOND], id="by four corners each"),
        pytest.param([[*FIRST[:3], FIRST[0]], [*SECOND, SECOND[0]]], id="each closed by its first corner"),
    ],
)
def test_shapes_with_one_name_stay_apart(shapes_px):
    assert guess([corner for corners_px in shapes_px for corner in corners_px]) == shapes_px


@given(seed=st.integers(0, 1000), corner_count=st.integers(3, 12))
def test_a_convex_polygon_stays_whole(seed, corner_count):
    angles = np.sort(np.random.default_rng(seed).uniform(0, 2 * np.pi, corner_count))
    assert len(guess(500 + 400 * np.column_stack([np.cos(angles), np.sin(angles)]))) == 1


def test_a_concave_polygon_with_upright_edges_stays_whole():
    assert len(guess([(0, 0), (30, 0), (30, 60), (60, 60), (60, 0), (90, 0), (90, 90), (0, 90)])) == 1


def test_numbered_shapes_are_never_guessed_at_and_survive_the_file(tmp_path):
    path = tmp_path / "areas.csv"
    rows = ["a,Ads,0,0,1", "a,Ads,50,9,1", "a,Ads,90,40,2", "a,Ads,20,70,2"]
    path.write_text("\n".join(["stimulus,area,x_px,y_px,shape_number", *rows]))
    change_areas(path)
    (area,) = read_areas(path)
    assert [shape_px.tolist() for shape_px in area.shapes_px] == [[[0, 0], [50, 9]], [[90, 40], [20, 70]]]
    assert not area.were_shapes_guessed
