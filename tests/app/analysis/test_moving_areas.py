import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.areas import Area, KeyFrame
from app.analysis.areas_file import change_areas, read_areas
from models.errors import UserError

SQUARE_PX = np.array([(0.0, 400), (200, 600)])
DIAMOND_PX = np.array([(0.0, 500), (100, 400), (200, 500), (100, 600)])


def moving(corners_px, **fields):
    """It goes 1,000 px to the right from 1 s to 3 s."""
    places = [KeyFrame(3000, [corners_px + (1000, 0)]), KeyFrame(1000, [corners_px])]
    return Area("clip", "Ball", [], **fields).with_key_frames(places)


@given(st.sampled_from([SQUARE_PX, DIAMOND_PX]), st.floats(0, 5000))
def test_an_area_moves_evenly_between_its_key_frames_and_rests_outside_them(corners_px, time_ms):
    area = moving(corners_px)
    moved_px = np.clip((time_ms - 1000) / 2, 0, 1000)
    points_px = np.array([(moved_px + across_px, 500) for across_px in (-5, 5, 195, 205)])
    expected = [False, True, True, False]
    assert area.contains(points_px, np.full(4, time_ms)).tolist() == expected
    assert area.at(time_ms).contains(points_px).tolist() == expected


def test_eyes_that_follow_a_moving_area_dwell_in_it_for_all_of_the_time(record, results_of, tmp_path):
    following = [(100 + np.clip((time_ms - 1000) / 2, 0, 1000), 500) for time_ms in range(0, 4000, 20)]
    folder = record(tmp_path / "Ann", "Ann", following, {0: ("clip.mp4", 1920, 1080, "a.png")})
    results = results_of(folder).with_areas([moving(SQUARE_PX)])
    ((result,),) = map(results.area_results, results.viewings)
    assert (result.dwell_ms, result.visits) == (4000, 1)


def test_key_frames_and_groups_come_back_from_the_file(tmp_path):
    still = Area("clip", "Logo", [SQUARE_PX])
    change_areas(tmp_path / "areas.csv", add=[moving(DIAMOND_PX, group="=Toys"), still])
    ball, logo = read_areas(tmp_path / "areas.csv")
    assert (ball.group, logo.group, logo.key_frames) == ("=Toys", "", ())
    assert ball.at(2000).shapes_px[0] == pytest.approx(DIAMOND_PX + (500, 0))


@pytest.mark.parametrize(
    ("last_rows", "message"),
    [
        (["5,5,", "9,9,"], "Line 4 .* lacks the key_frame_ms"),
        (["5,5,80", "9,5,80", "9,9,80"], "as many shapes and corners"),
    ],
)
def test_key_frames_that_do_not_match_are_refused(tmp_path, last_rows, message):
    rows = [f"clip,Ball,{row}" for row in ["0,0,0", "4,4,0", *last_rows]]
    (tmp_path / "areas.csv").write_text("\n".join(["stimulus,area,x_px,y_px,key_frame_ms", *rows]))
    with pytest.raises(UserError, match=message):
        read_areas(tmp_path / "areas.csv")


def test_a_group_counts_an_overlap_once_and_a_step_between_its_areas_as_one_visit(record, results_of, tmp_path):
    points = [(400, 400)] * 25 + [(800, 400)] * 25 + [(1500, 400)] * 25
    areas = [
        Area("page", name, [np.array([(left, 0), (right, 900)])], group=group)
        for name, left, right, group in (("One", 0, 900, "Menu"), ("Two", 600, 1000, "menu"), ("Three", 1000, 1900, ""))
    ]
    results = results_of(record(tmp_path / "Ann", "Ann", points, {0: ("page.png", 1920, 1080, "a.png")}))
    (stimulus,) = results.viewings
    measured = {each.area: (each.dwell_ms, each.visits) for each in results.with_areas(areas).area_results(stimulus)}
    assert measured == {"One": (940, 1), "Two": (440, 1), "Three": (440, 1), "Menu": (940, 1)}
