import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.on_stimulus import Scrolling, into_design_order
from app.analysis.timed_points import TimedPoints
from app.storage.run_info import Panel

SCROLLING = Scrolling(np.array([500.0, 520, 540]), np.array([100.0, 200, 3000]), window_px=800, page_px=6000)


def timed(*rows):
    start_ms, duration_ms, *point_px = np.array(rows, float).reshape(-1, 4).T
    return TimedPoints(start_ms, duration_ms, np.column_stack(point_px))


def test_gaze_lands_on_the_part_of_the_page_that_was_in_view():
    samples = timed((0, 30, 5, 400), (510, 30, 5, 400), (600, 30, 5, 400), (700, 30, np.nan, np.nan))
    assert SCROLLING.follow(samples).points_px[:, 1] == pytest.approx([400, 500, 3400, np.nan], nan_ok=True)


def test_gaze_off_the_screen_is_off_the_page():
    assert list(SCROLLING.follow(timed((600, 30, 5, -20), (630, 30, 5, 820))).points_px[:, 1]) == [-20, 6020]


def test_a_fixation_is_cut_where_the_page_moves_under_it():
    pieces = SCROLLING.follow(SCROLLING.split(timed((0, 30, 5, 9), (300, 500, 5, 400))))
    assert pieces.table().rows == [[0, 30, 5, 9], [300, 200, 5, 400], [540, 260, 5, 3400]]


def test_a_page_that_never_moved_changes_nothing():
    still = Scrolling(np.empty(0), np.empty(0), window_px=800, page_px=6000)
    fixations = timed((0, 100, 5, 9), (300, 500, 5, 400))
    assert still.follow(still.split(fixations)).table() == fixations.table()
    assert not len(still.follow(still.split(timed())))


@given(st.permutations(range(4)))
def test_a_look_at_an_image_is_on_that_image_wherever_it_was_shown(cells):
    in_each_quarter_px = [(100, 90), (1060, 90), (100, 630), (1060, 630)]
    panels = [Panel(name="", box_px=(0, 0, 1, 1), shown_in=cell) for cell in cells]
    looks = timed(*[(0, 1, *in_each_quarter_px[cell]) for cell in cells], (0, 1, -5, 50), (0, 1, 970, 530))
    assert into_design_order(looks, panels).points_px.tolist() == [*map(list, in_each_quarter_px), [-5, 50], [970, 530]]
