from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.areas import Area
from app.study.stimulus import Stimulus

PAGE = Stimulus("page", 1000, 1000)
FRAME_ROUND_A_HOLE = [(0, 0), (90, 0), (90, 90), (0, 90), (0, 0), (30, 30), (30, 60), (60, 60), (60, 30), (30, 30)]


def area(*shapes_px):
    return Area("page", "Logo", [np.array(corners_px, float) for corners_px in shapes_px])


@given(seed=st.integers(0, 1000), corner_count=st.integers(3, 12))
def test_a_polygon_holds_what_opencv_says_it_does(seed, corner_count):
    rng = np.random.default_rng(seed)
    corners_px = rng.uniform(0, 100, (corner_count, 2)).astype(np.float32)
    points_px = rng.uniform(0, 100, (50, 2))
    expected = [cv2.pointPolygonTest(corners_px, point_px, measureDist=False) > 0 for point_px in points_px]
    assert area(corners_px).contains(points_px).tolist() == expected


def test_a_rectangle_holds_its_left_and_top_edges_only():
    left, top, right, bottom = (10, 30), (20, 20), (30, 30), (20, 40)
    inside = area([(30, 20), (10, 40)]).contains(np.array([left, top, right, bottom], float))
    assert inside.tolist() == [True, True, False, False]


@given(x=st.integers(1, 11), y=st.integers(1, 11), offset_px=st.sampled_from([0, 16000]))
def test_a_point_on_a_shared_edge_or_corner_is_in_just_one_area(x, y, offset_px):
    """Eight triangles meet at (x, y) and fill a square, so their shared edges have many slopes."""
    rim = [(0, 0), (x, 0), (12, 0), (12, y), (12, 12), (x, 12), (0, 12), (0, y), (0, 0)]
    triangles = [area(np.add([(x, y), start, end], offset_px)) for start, end in pairwise(rim)]
    grid_px = np.mgrid[0:12:0.5, 0:12:0.5].reshape(2, -1).T + offset_px
    holders = sum(triangle.contains(grid_px).astype(int) for triangle in triangles)
    assert (holders == 1).all()


def test_an_outline_drawn_round_a_hole_leaves_the_hole_out():
    in_frame, in_hole, on_slit = (10, 50), (45, 45), (15, 15)
    inside = area(FRAME_ROUND_A_HOLE).contains(np.array([in_frame, in_hole, on_slit], float))
    assert inside.tolist() == [True, False, True]


@pytest.mark.parametrize(
    "corners_px",
    [
        pytest.param([(9, 1), (1, 9)], id="any two opposite corners"),
        pytest.param([(0, 0), (0, 9), (9, 0)], id="anticlockwise"),
        pytest.param([(0, 0), (9, 0), (9, 9), (0, 0)], id="closed by its first corner"),
        pytest.param([(0, 0), (9, 0), (9, 0), (9, 9)], id="a corner twice"),
        pytest.param([(0, 0), (4, 0), (9, 0), (9, 9)], id="a corner along an edge"),
        pytest.param([(0, 0), (9, 0), (4, 4), (9, 9), (0, 9)], id="concave"),
        pytest.param([(20.5, 20.5), (0.3, 20.5), (40.7, 0.3), (0.3, 40.7)], id="a corner that touches an edge"),
        pytest.param(FRAME_ROUND_A_HOLE, id="round a hole"),
    ],
)
def test_a_shape_is_accepted(corners_px):
    assert area(corners_px).find_flaw() is None


@pytest.mark.parametrize(
    ("corners_px", "flaw"),
    [
        pytest.param([(5, 5)], "needs 2 corners", id="one corner"),
        pytest.param([(x, x * x) for x in range(1001)], "3 to 1000", id="too many corners"),
        pytest.param([(5, 5), (5, 9)], "no width", id="a flat rectangle"),
        pytest.param([(5, 5), (5, 5), (5, 5)], "no width", id="a point"),
        pytest.param([(0.1, 0.3), (0.3, 0.9), (0.2, 0.6), (0.7, 2.1)], "no width", id="in line but for rounding"),
        pytest.param([(0, 9), (0, 0), (9, 0), (0, 0)], "no width", id="there and back"),
        pytest.param([(0, 0), (9, 9), (9, 0), (0, 9)], "edges that cross", id="a bow tie"),
        pytest.param([(0, 0), (1e308, 1e308)], "too far", id="overflowing"),
    ],
)
def test_what_is_no_shape_is_told_why(corners_px, flaw):
    assert flaw in area(corners_px).find_flaw()


@given(turn=st.floats(0, np.pi))
def test_a_strip_is_as_narrow_at_any_angle(turn):
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    strip_deg = np.array([(0, 0), (10, 0), (10, 1.5), (0, 1.5)]) @ rotation
    pixels_per_degree = np.array([40, 25])
    strip = area(strip_deg * pixels_per_degree + 500)
    assert strip.width_deg(PAGE, pixels_per_degree) == pytest.approx(1.5)


def test_only_the_part_on_the_image_has_a_width():
    overhanging = area([(980, 0), (1080, 500)])
    assert overhanging.share_on(PAGE) == pytest.approx(0.2)
    assert overhanging.width_deg(PAGE, np.array([40, 40])) == pytest.approx(0.5)


def test_several_shapes_hold_nothing_between_them_and_are_as_narrow_as_the_narrowest():
    both = area([(0, 0), (80, 80)], [(200, 200), (240, 400)])
    assert both.contains(np.array([(40, 40), (140, 140), (220, 300)], float)).tolist() == [True, False, True]
    assert both.width_deg(PAGE, np.array([40, 40])) == pytest.approx(1)
