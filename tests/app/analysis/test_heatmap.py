import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.heatmap import Heatmap, count_dwell, on_one_scale
from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.storage.recording import read_recording

COLUMNS = 96
INTERVAL_MS = 20
POINTS_ON_AND_OFF_SCREEN = st.tuples(st.integers(-300, 2200), st.integers(-300, 1400))


def heatmap_of(*folders):
    ((stimulus, viewings),) = Results(analyse(folders)).viewings.items()
    return Heatmap.of(viewings, stimulus.size_px)


def read_cells(folder):
    return np.genfromtxt(folder / "heatmap.csv", delimiter=",", names=True)


@pytest.mark.slow
@given(points=st.lists(st.none() | POINTS_ON_AND_OFF_SCREEN, min_size=2, max_size=60))
def test_dwell_sums_to_the_time_on_screen_and_points_survive_the_files(save_recording, points):
    folder = save_recording(points)
    on_screen = sum(0 <= x < 1920 and 0 <= y < 1080 for x, y in filter(None, points))
    cells = read_cells(folder)
    assert cells["dwell_ms"].sum() == pytest.approx(INTERVAL_MS * on_screen, abs=1e-5)
    assert cells["density"].sum() == pytest.approx(1 if on_screen else 0, abs=1e-5)
    expected_px = [point or (np.nan, np.nan) for point in points]
    assert np.array_equal(read_recording(folder).points_px, expected_px, equal_nan=True)


def test_the_table_gives_the_centre_of_the_cell_that_was_looked_at(save_recording):
    cells = read_cells(save_recording([(1439, 200)] * 9))
    (looked_at,) = cells[cells["dwell_ms"] > 0]
    assert (looked_at["x_px"], looked_at["y_px"]) == (1430, 210)


def test_the_right_and_bottom_edges_are_outside():
    points_px = np.array([(0, 0), (1920, 500), (500, 1080), (-0.1, 500)])
    dwell_ms = count_dwell(np.array([1920.0, 1080.0]), points_px, np.array([1.0, 10, 100, 1000]))
    assert dwell_ms[0, 0] == dwell_ms.sum() == 1


def test_people_count_equally_however_long_and_often_they_were_recorded(save_recording):
    heatmap = heatmap_of(
        save_recording([(400, 500)] * 30, "Ann"),
        save_recording([(1500, 500)] * 90, "Bo"),
        save_recording([(1500, 300)] * 40, "bo"),
    )
    left_half = np.s_[:, : COLUMNS // 2]
    assert heatmap.density[left_half].sum() == pytest.approx(0.5)
    assert heatmap.dwell_ms[left_half].sum() == 30 * INTERVAL_MS


@pytest.mark.parametrize(
    "points",
    [[None] * 40 + [(1500, 500)] + [None] * 40, [(-500, 500)] * 80 + [(1500, 500)], [(1500, 500)]],
    ids=["among lost gaze", "among gaze off the screen", "alone"],
)
def test_one_stray_sample_weighs_next_to_nothing(record, tmp_path, points):
    heatmap = heatmap_of(record(tmp_path / "1", "Ann", [(400, 500)] * 80), record(tmp_path / "2", "Bo", points))
    right_half = np.s_[:, COLUMNS // 2 :]
    assert 0 < heatmap.density[right_half].sum() < 0.01


@pytest.mark.parametrize(("width_px", "height_px"), [(480, 270), (9600, 5400)])
def test_smoothing_is_one_degree_however_the_image_was_scaled(save_recording, screen, width_px, height_px):
    in_middle_column = (970, 550)
    folder = save_recording([in_middle_column] * 20, shown={0: ("a.png", width_px, height_px, "a.png")})
    density_by_column = heatmap_of(folder).density.sum(axis=0)
    from_middle_mm = (np.arange(COLUMNS) - COLUMNS // 2) * screen.width_mm / COLUMNS
    spread_mm = np.sqrt(density_by_column @ from_middle_mm**2)
    assert np.degrees(spread_mm / screen.distance_mm) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("page_grey", [0, 255])
def test_every_level_but_the_faintest_stands_out_from_a_black_page_and_a_white_one(page_grey):
    ramp = np.tile(np.linspace(0.2, 1, 96), (54, 1))
    page = np.full((90, 160, 3), page_grey, np.uint8)
    over = Heatmap(np.array([160, 90]), ramp, ramp).over(page)
    in_lab = [cv2.cvtColor(each.astype(np.float32) / 255, cv2.COLOR_BGR2Lab) for each in (page, over)]
    assert np.linalg.norm(in_lab[0] - in_lab[1], axis=2).min() > 35


def test_heatmaps_on_one_scale_give_one_density_one_colour():
    size_px = np.array([160, 90])
    high = np.tile(np.repeat([2.0, 1.0], 48), (54, 1))
    low = np.ones((54, 96))
    first, second = on_one_scale([Heatmap(size_px, high, high), Heatmap(size_px, low, low)])
    assert (first.layer(160, 90)[45, 150] == second.layer(160, 90)[45, 150]).all()
    assert (first.layer(160, 90)[45, 10] != second.layer(160, 90)[45, 10]).any()
