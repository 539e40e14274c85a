import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.heatmap import Heatmap
from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.storage.recording import read_recording


@given(st.lists(st.none() | st.tuples(st.integers(-300, 2200), st.integers(-300, 1400)), min_size=2, max_size=60))
def test_dwell_sums_to_the_time_on_screen_and_points_survive_the_files(save_recording, points):
    folder = save_recording(points)
    on_screen = sum(0 <= point[0] < 1920 and 0 <= point[1] < 1080 for point in points if point)
    cells = np.loadtxt(folder / "heatmap.csv", delimiter=",", skiprows=1)
    assert cells[:, 2:].sum(axis=0) == pytest.approx([20 * on_screen, min(on_screen, 1)], abs=1e-5)
    assert np.array_equal(read_recording(folder).points_px, [point or [np.nan] * 2 for point in points], equal_nan=True)


def test_people_count_equally_however_long_and_often_they_were_recorded(save_recording):
    looks = ("Ann", (400, 500), 10), ("Bo", (1500, 500), 90), ("bo", (1500, 300), 40)
    folders = [save_recording([point] * count, name) for name, point, count in looks]
    ((screen, viewings),) = Results(analyse(folders)).viewings.items()
    heatmap = Heatmap.of(viewings, screen.size_px)
    assert heatmap.density[:, :48].sum() == pytest.approx(0.5) and heatmap.dwell_ms[:, :48].sum() == 200


@pytest.mark.parametrize("size", [(480, 270), (9600, 5400)])
def test_smoothing_is_one_degree_however_the_image_was_scaled(save_recording, screen, size):
    folder = save_recording([(970, 550)] * 20, shown={0: ("a.png", *size, "a.png")})
    ((stimulus, viewings),) = Results(analyse([folder])).viewings.items()
    across = Heatmap.of(viewings, stimulus.size_px).density.sum(axis=0)
    spread_mm = np.sqrt(across @ (np.arange(96) - 48) ** 2) * screen.width_mm / 96
    assert np.degrees(spread_mm / screen.distance_mm) == pytest.approx(1, abs=0.02)
